//go:build !windows

package repo

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// archive packs a stand-in for plainstep as make dist would. It prints its build and how it was called.
func archive(t *testing.T, build string) (name string, content []byte) {
	folder := "plainstep-" + build
	script := fmt.Sprintf("#!/bin/sh\nprintf '[%%s]' %s \"$GITHUB_TOKEN\" \"$@\"\nexit \"${STATUS:-0}\"\n", build)
	var packed bytes.Buffer
	if strings.Contains(build, "windows") {
		zipped := zip.NewWriter(&packed)
		check(t, errors.Join(zipped.AddFS(fstest.MapFS{folder + "/plainstep.exe": {Data: []byte(script), Mode: 0o755}}), zipped.Close()))
		return folder + ".zip", packed.Bytes()
	}
	compressed := gzip.NewWriter(&packed)
	tarred := tar.NewWriter(compressed)
	check(t, errors.Join(tarred.AddFS(fstest.MapFS{folder + "/plainstep": {Data: []byte(script), Mode: 0o755}}), tarred.Close(), compressed.Close()))
	return folder + ".tar.gz", packed.Bytes()
}

// releases serves archives as GitHub does, with a redirect for the latest. Those of v0.9.0 differ from their checksums.
func releases(t *testing.T) string {
	files := fstest.MapFS{}
	for _, version := range []string{"v0.9.0", "v1.0.0", "v1.1.0"} {
		sums := &fstest.MapFile{}
		files["download/"+version+"/SHA256SUMS"] = sums
		for _, platform := range []string{"linux-amd64", "darwin-arm64", "windows-amd64"} {
			name, content := archive(t, version+"-"+platform)
			sums.Data = fmt.Appendf(sums.Data, "%x  %s\n", sha256.Sum256(content), name)
			if version == "v0.9.0" {
				content = append(content, 0)
			}
			files["download/"+version+"/"+name] = &fstest.MapFile{Data: content}
		}
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(files))
	mux.Handle("/latest/download/SHA256SUMS", http.RedirectHandler("/download/v1.1.0/SHA256SUMS", http.StatusFound))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

// machine is a home folder and an environment, in which uname gives a system such as "Linux x86_64".
type machine struct {
	home, path string
	env        []string
}

func newMachine(t *testing.T, releases, system string) *machine {
	m := &machine{home: filepath.Join(t.TempDir(), "my home")}
	kernel, processor, _ := strings.Cut(system, " ")
	uname := fmt.Sprintf("#!/bin/sh\nif [ \"$1\" = -s ]; then echo %s; else echo %s; fi\n", kernel, processor)
	check(t, errors.Join(os.Mkdir(m.home, 0o700), os.WriteFile(filepath.Join(m.home, "uname"), []byte(uname), 0o700)))
	m.path, m.env = m.home+":"+os.Getenv("PATH"), []string{"HOME=" + m.home, "PLAINSTEP_RELEASES=" + releases}
	return m
}

func (m *machine) run(env []string, program string, args ...string) (output string, status int) {
	command := exec.Command(program, args...)
	command.Dir, command.Env = m.home, append(append([]string{"PATH=" + m.path}, m.env...), env...)
	printed, _ := command.CombinedOutput()
	return string(printed), command.ProcessState.ExitCode()
}

func root(t *testing.T) string {
	path, err := filepath.Abs("../..")
	check(t, err)
	return path
}

func TestTheScriptInstallsTheBuildForTheMachine(t *testing.T) {
	address := releases(t)
	for _, c := range []struct{ system, version, program, want string }{
		{"Linux x86_64", "", "plainstep", "[v1.1.0-linux-amd64]"},
		{"Darwin arm64", "v1.0.0", "plainstep", "[v1.0.0-darwin-arm64]"},
		{"MINGW64_NT-10.0 x86_64", "latest", "plainstep.exe", "[v1.1.0-windows-amd64]"},
	} {
		m := newMachine(t, address, c.system)
		said, status := m.run(nil, "sh", root(t)+"/install.sh", c.version)
		if got, _ := m.run(nil, filepath.Join(m.home, ".local", "bin", c.program)); status != 0 || !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: the script said %q, and the program %q", c, said, got)
		}
	}
}

func TestAFailedInstallSaysWhyAndKeepsTheOldProgram(t *testing.T) {
	address := releases(t)
	for _, c := range []struct{ system, version, releases, want string }{
		{"Linux x86_64", "v0.9.0", address, "does not match its checksum"},
		{"Linux x86_64", "v7.0.0", address, "can't download"},
		{"Linux x86_64", "v1/../v1.0.0", address, "a version is a tag"},
		{"Linux x86_64", "latest", strings.Replace(address, "http", "ftp", 1), "must begin with https://"},
		{"Linux aarch64", "latest", address, "no archive for linux-arm64"},
		{"Linux riscv64", "latest", address, "no build for riscv64"},
	} {
		m := newMachine(t, c.releases, c.system)
		old := filepath.Join(m.home, "plainstep")
		check(t, os.WriteFile(old, []byte("old"), 0o600))
		said, status := m.run([]string{"PLAINSTEP_INSTALL_DIR=" + m.home}, "sh", root(t)+"/install.sh", c.version)
		if kept, _ := os.ReadFile(old); status != 1 || !strings.Contains(said, c.want) || string(kept) != "old" {
			t.Errorf("%+v: status %d, %q, and the program is %q", c, status, said, kept)
		}
	}
}
