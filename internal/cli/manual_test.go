package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEveryCommandOfTheManualIsUnderstood(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	commands := 0
	for _, page := range append(pages, "../../README.md") {
		text, _ := os.ReadFile(page)
		for _, line := range regexp.MustCompile(`(?m)^(?:\$ | *- run: | *run: )?(?:\./)?plainstep ([a-z][^|>#&\n]*)`).FindAllStringSubmatch(strings.ReplaceAll(string(text), "\\\n", ""), -1) {
			args := regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\$\{\{.*?\}\}|\S)+`).FindAllString(line[1], -1)
			cmd, rest, err := rootCommand(t.Output()).Find(args)
			// A line of prose may begin with the product's name too.
			if err != nil && !strings.Contains(line[1], " --") {
				continue
			}
			if commands++; err == nil {
				err = cmd.ParseFlags(rest)
			}
			if err == nil {
				err = cmd.ValidateArgs(cmd.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: %s: %v", page, line[0], err)
			}
		}
	}
	if commands < 10 {
		t.Errorf("only %d commands were found", commands)
	}
}
