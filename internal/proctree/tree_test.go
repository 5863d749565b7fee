package proctree_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/proctree"
)

// The test's own program stands in for a launcher, and for what that starts.
func TestMain(m *testing.M) {
	switch os.Getenv("PART") {
	case "launcher":
		_ = playing("grandchild", os.Stdout).Run()
	case "grandchild":
		fmt.Println("running")
		time.Sleep(time.Minute)
	default:
		os.Exit(m.Run())
	}
}

func playing(part string, output *os.File) *exec.Cmd {
	program, _ := os.Executable()
	command := exec.Command(program)
	command.Env, command.Stdout = append(os.Environ(), "PART="+part), output
	return command
}

func TestAGrandchildEndsWithItsTree(t *testing.T) {
	output, shared, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	launcher := playing("launcher", shared)
	tree, err := proctree.Start(launcher)
	if err != nil {
		t.Fatal(err)
	}
	_ = shared.Close()
	if line, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		t.Fatal(line, err)
	}
	began := time.Now()
	tree.Kill()
	_ = launcher.Wait()
	// The pipe ends when the last process that holds it does.
	if _, _ = io.ReadAll(output); time.Since(began) > 30*time.Second {
		t.Error("the grandchild lived on")
	}
}
