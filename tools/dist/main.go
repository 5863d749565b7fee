// Dist builds the release archives, with their checksums and the licences of all that is in the binary. Run it with make dist.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const command = "./cmd/plainstep"

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`)

func main() {
	log.SetFlags(0)
	version := flag.String("version", "dev", "the version that the binaries report")
	targets := flag.String("targets", "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64", "the systems to build for")
	flag.Parse()
	if err := errors.Join(os.RemoveAll("dist"), os.Mkdir("dist", 0o755)); err != nil {
		log.Fatal(err)
	}
	var sums bytes.Buffer
	for target := range strings.FieldsSeq(*targets) {
		system, architecture, _ := strings.Cut(target, "/")
		name, archive, err := build(*version, system, architecture)
		if err == nil {
			err = os.WriteFile(filepath.Join("dist", name), archive, 0o644)
		}
		if err != nil {
			log.Fatalf("%s: %v", target, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join("dist", name))
	}
	if err := os.WriteFile(filepath.Join("dist", "SHA256SUMS"), sums.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}

func build(version, system, architecture string) (name string, archive []byte, err error) {
	stage, err := os.MkdirTemp("", "plainstep-dist-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	name = fmt.Sprintf("plainstep-%s-%s-%s", version, system, architecture)
	folder := filepath.Join(stage, name)
	goTool := func(args ...string) ([]byte, error) {
		cmd := exec.Command("go", args...)
		cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture), os.Stderr
		return cmd.Output()
	}
	flags := "-s -w -X github.com/plainstep/plainstep/internal/cli.version=" + version
	if _, err := goTool("build", "-trimpath", "-ldflags", flags, "-o", folder+"/", command); err != nil {
		return "", nil, err
	}
	modules, err := goTool("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", command)
	goRoot, rootErr := goTool("env", "GOROOT")
	if err = cmp.Or(err, rootErr); err != nil {
		return "", nil, err
	}
	notices, err := licences(string(modules) + "axe-core\tinternal/audit/axe\nIcon sets\tinternal/icon\nGo\t" + string(goRoot))
	err = errors.Join(err, os.WriteFile(filepath.Join(folder, "THIRD-PARTY-LICENSES.txt"), notices, 0o644), os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")))
	for _, file := range []string{"LICENSE", "README.md", "CHANGELOG.md"} {
		text, readErr := os.ReadFile(file)
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(folder, file), text, 0o644))
	}
	var packed bytes.Buffer
	if system == "windows" {
		zipped := zip.NewWriter(&packed)
		err = errors.Join(err, zipped.AddFS(os.DirFS(stage)), zipped.Close())
		return name + ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	tarred := tar.NewWriter(compressed)
	err = errors.Join(err, tarred.AddFS(os.DirFS(stage)), tarred.Close(), compressed.Close())
	return name + ".tar.gz", packed.Bytes(), err
}

// licences joins the licence files of components, each given as a name, a tab and its folder. One that has none is an error.
func licences(components string) ([]byte, error) {
	var text bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq(components, "\n"))) {
		name, dir, found := strings.Cut(line, "\t")
		if !found {
			continue
		}
		entries, _ := os.ReadDir(dir)
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || !licenceName.MatchString(e.Name()) })
		if len(entries) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s", name, dir)
		}
		for _, entry := range entries {
			licence, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "======== %s: %s\n\n%s\n", name, entry.Name(), licence)
		}
	}
	return text.Bytes(), nil
}
