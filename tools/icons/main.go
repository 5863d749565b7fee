// Command icons trains the network that names drawn icons. `make icons` runs it.
package main

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/plainstep/plainstep/internal/icon"
)

// leftOut holds sets that share no drawings with the others, so that they can judge a network which has not seen them.
var leftOut = []string{"ant-design", "bi", "carbon", "octicon", "prime"}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 2 {
		return errors.New("usage: icons FOLDER-OF-SETS FILE")
	}
	all, err := readSets(args[0])
	if err != nil {
		return err
	}
	unseen := func(s sample) bool { return slices.Contains(leftOut, s.set) }
	trial := train(slices.DeleteFunc(slices.Clone(all), unseen))
	fmt.Println("Sets left out:", judge(trial, slices.DeleteFunc(slices.Clone(all), func(s sample) bool { return !unseen(s) })))
	network := train(all)
	fmt.Println("Sets trained on:", judge(network, all))
	var file bytes.Buffer
	if err := gob.NewEncoder(&file).Encode(network); err != nil {
		return err
	}
	return os.WriteFile(args[1], file.Bytes(), 0o600)
}

func judge(network *icon.Network, samples []sample) string {
	var known, right, wrong, others, misnamed float64
	for _, s := range samples {
		name := network.Name(icon.Features(s.outline))
		switch {
		case s.picture == "":
			if others++; name != "" {
				misnamed++
			}
			continue
		case name == s.picture:
			right++
		case name != "":
			wrong++
		}
		known++
	}
	return fmt.Sprintf("of %.0f known pictures, %.1f%% are named rightly and %.1f%% wrongly; of %.0f others, %.1f%% are given a name",
		known, 100*right/known, 100*wrong/known, others, 100*misnamed/others)
}
