package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const scaleTest = "## Test %[1]d\n1. Go to /notes\n2. Type \"Plan %[1]d\" into Title\n3. Click Add\n4. I should see \"Pin\"\n\n"

// scale runs many tests, and watches the memory of plainstep and of the browser's processes. It reads Linux's /proc.
func (b *bench) scale() error {
	for _, count := range []int{200, 2000} {
		command, err := b.plainstep(repeated(scaleTest, count))
		if err == nil {
			err = command.Start()
		}
		if err != nil {
			return err
		}
		began, ended := time.Now(), make(chan error)
		go func() { ended <- command.Wait() }()
		var own float64
		var browser []float64
		pid := strconv.Itoa(command.Process.Pid)
		for running := true; running; {
			select {
			case err = <-ended:
				running = false
			case <-time.After(time.Second):
				own, browser = max(own, megabytes(pid, "status", "VmHWM")), append(browser, descendantsMemory(pid))
			}
		}
		if err != nil {
			return fmt.Errorf("%s: %w", command, err)
		}
		quarter := max(len(browser)/4, 1)
		fmt.Printf("%d tests: %.0f ms each; plainstep's peak %.0f MB; the browser %.0f MB in the first quarter and %.0f MB in the last\n",
			count, time.Since(began).Seconds()*1000/float64(count), own, median(browser[:quarter]), median(browser[len(browser)-quarter:]))
	}
	return nil
}

func megabytes(pid, file, field string) float64 {
	text, _ := os.ReadFile(filepath.Join("/proc", pid, file))
	found := regexp.MustCompile(`(?m)^` + field + `:\s*(\d+)`).FindSubmatch(text)
	if found == nil {
		return 0
	}
	kilobytes, _ := strconv.ParseFloat(string(found[1]), 64)
	return kilobytes / 1024
}

// descendantsMemory counts shared pages once, by shares.
func descendantsMemory(pid string) (total float64) {
	lists, _ := filepath.Glob(filepath.Join("/proc", pid, "task", "*", "children"))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += megabytes(child, "smaps_rollup", "Pss") + descendantsMemory(child)
		}
	}
	return total
}
