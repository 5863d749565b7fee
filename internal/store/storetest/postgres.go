package storetest

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
)

// Postgres is a throwaway server. It listens only on a socket in its own folder.
type Postgres struct {
	// URL is the address of its first database.
	URL      string
	bin, dir string
}

// StartPostgres makes and starts a server. It must be stopped.
func StartPostgres() (*Postgres, error) {
	control, err := exec.LookPath("pg_ctl")
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl"); err != nil && len(debian) > 0 {
		control = debian[len(debian)-1]
	} else if err != nil {
		return nil, errors.New("no PostgreSQL found: run make postgres, or set " + urlVariable)
	}
	dir, err := os.MkdirTemp("", "plainstep-postgres-")
	if err != nil {
		return nil, err
	}
	p := &Postgres{URL: "postgres:///postgres?user=postgres&host=" + url.QueryEscape(dir), bin: filepath.Dir(control), dir: dir}
	if os.Geteuid() == 0 {
		err = exec.Command("chown", "nobody", dir).Run()
	}
	if err == nil {
		err = p.run("initdb", "--username=postgres", "--auth=trust", "--no-sync", "--encoding=UTF8", "--locale=C")
	}
	if err == nil {
		err = p.Start()
	}
	if err != nil {
		p.Stop()
		return nil, err
	}
	return p, nil
}

// Start starts the server again after Crash.
func (p *Postgres) Start() error {
	return p.run("pg_ctl", "start", "--wait", "--log=log", "--options=-c listen_addresses= -k '"+p.dir+"'")
}

// Crash ends the server without letting it tidy up.
func (p *Postgres) Crash() error { return p.run("pg_ctl", "stop", "--wait", "--mode=immediate") }

// Stop ends the server, and removes its data.
func (p *Postgres) Stop() {
	_ = p.Crash()
	_ = os.RemoveAll(p.dir)
}

func (p *Postgres) run(program string, args ...string) error {
	line := append([]string{filepath.Join(p.bin, program), "--pgdata=data"}, args...)
	// PostgreSQL refuses to run as root.
	if os.Geteuid() == 0 {
		line = append([]string{"setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"}, line...)
	}
	command := exec.Command(line[0], line[1:]...)
	command.Dir = p.dir
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}
