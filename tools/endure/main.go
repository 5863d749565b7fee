// Command endure checks that the dashboard loses and repeats no run when its processes and its database are killed, and
// that its pages do not slow down as runs pile up. It takes the path of a plainstep binary.
package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/store/storetest"
)

// rig holds what the checks share, and the processes that they have started.
type rig struct {
	binary, dir, token, key string
	postgres                *storetest.Postgres
	processes               []*exec.Cmd
}

func main() {
	if err := endure(); err != nil {
		fmt.Fprintln(os.Stderr, "FAILED:", err)
		os.Exit(1)
	}
}

func endure() (err error) {
	if len(os.Args) != 2 {
		return errors.New("give the path of a plainstep binary")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	r := &rig{binary: os.Args[1], token: rand.Text(), key: store.NewKey()}
	if r.dir, err = os.MkdirTemp("", "plainstep-endure-"); err != nil {
		return err
	}
	if r.postgres, err = storetest.StartPostgres(); err != nil {
		return err
	}
	defer r.postgres.Stop()
	for _, check := range []func(context.Context) error{r.killWorker, r.killServe, r.timePages} {
		err = errors.Join(err, check(ctx))
		for _, process := range r.processes {
			_ = process.Process.Signal(os.Interrupt)
			_ = process.Wait()
		}
		r.processes = nil
	}
	if err != nil {
		return fmt.Errorf("%w\nThe log is in %s", err, r.dir)
	}
	return os.RemoveAll(r.dir)
}

// start starts plainstep in a folder of its own, so that no two share a disk unless they are given the same folder.
func (r *rig) start(folder string, args ...string) (*exec.Cmd, error) {
	log, err := os.OpenFile(filepath.Join(r.dir, "log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	process := exec.Command(r.binary, append(args, "--data", filepath.Join(r.dir, folder))...)
	process.Env = append(os.Environ(), "PLAINSTEP_TOKEN="+r.token, "PLAINSTEP_KEY="+r.key, "PLAINSTEP_DATABASE=", "PLAINSTEP_MODEL=", "TMPDIR="+r.dir)
	process.Stdout, process.Stderr = log, log
	if err := process.Start(); err != nil {
		return nil, err
	}
	r.processes = append(r.processes, process)
	return process, nil
}

// dashboard is a running "plainstep serve".
type dashboard struct {
	process    *exec.Cmd
	url, token string
}

func (r *rig) serve(ctx context.Context, folder string, args ...string) (*dashboard, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	_ = free.Close()
	d := &dashboard{url: "http://" + free.Addr().String(), token: r.token}
	if d.process, err = r.start(folder, append(args, "serve", "--addr", free.Addr().String())...); err != nil {
		return nil, err
	}
	return d, await(ctx, "the dashboard to start", func() bool { return d.call("GET", "/healthz", nil, nil) == nil })
}

func (d *dashboard) call(method, path string, body, answer any) error {
	sent, _ := json.Marshal(body)
	request, err := http.NewRequest(method, d.url+path, bytes.NewReader(sent))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+d.token)
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s %s: %s: %s", method, path, response.Status, data)
	} else if err != nil || answer == nil {
		return err
	}
	return json.Unmarshal(data, answer)
}

func await(ctx context.Context, what string, holds func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	for tick := time.Tick(250 * time.Millisecond); !holds(); <-tick {
		if ctx.Err() != nil {
			return fmt.Errorf("gave up waiting for %s", what)
		}
	}
	return nil
}
