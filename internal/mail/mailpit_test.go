//go:build mailpit

package mail

import (
	"os"
	"os/exec"
	"testing"
	"time"
)

func TestARealMailpitIsRead(t *testing.T) {
	web, first := freeAddress(t)
	server, second := freeAddress(t)
	_, _ = first.Close(), second.Close()
	inbox, _ := Open("http://" + web)
	if _, err := inbox.Now(t.Context()); err == nil {
		t.Error("a Mailpit that is not running gave no error")
	}
	mailpit := exec.CommandContext(t.Context(), os.Getenv("MAILPIT"), "--listen", web, "--smtp", server, "--disable-version-check", "--smtp-disable-rdns", "--database", t.TempDir()+"/mail.db")
	if err := mailpit.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = mailpit.Wait() })
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(200 * time.Millisecond) {
		if _, err := inbox.Now(t.Context()); err == nil {
			break
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
	tryInbox(t, inbox, server)
}
