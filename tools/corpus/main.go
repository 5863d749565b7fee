// Command corpus keeps the recorded pages on which the matcher is fitted and judged. README.md tells how.
package main

import (
	"errors"
	"fmt"
	"os"
)

const usage = `usage, from the repository's root:
  corpus record FILE URL [STEP...]   record a page after the steps, and save a screenshot in the temporary folder
  corpus list FILE                   list a recorded page's elements with their labels
  corpus check DIR                   find the mistakes in the cases of the sites in DIR
  corpus replay DIR                  list the cases that the matcher gets wrong or refuses
  corpus fit DIR FILE                fit the matcher's weights, and write them to FILE`

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) >= 3 && args[0] == "record":
		return record(args[1], args[2], args[3:])
	case len(args) == 2 && args[0] == "list":
		return list(args[1])
	case len(args) == 2 && args[0] == "check":
		cases, err := readSites(args[1])
		fmt.Println(len(cases), "cases")
		return err
	case len(args) == 2 && args[0] == "replay":
		cases, err := readSites(args[1])
		fmt.Print(replay(cases))
		return err
	case len(args) == 3 && args[0] == "fit":
		cases, err := readSites(args[1])
		if err != nil {
			return err
		}
		weights, err := fit(cases)
		if err != nil {
			return err
		}
		return os.WriteFile(args[2], []byte(weights), 0o600)
	}
	return errors.New(usage)
}
