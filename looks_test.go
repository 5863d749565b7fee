package plainstep_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep"
)

func TestAPictureLiesBesideItsGoFile(t *testing.T) {
	t.Cleanup(func() { _ = os.RemoveAll("looks_test.pictures") })
	failures := func(colour string) string {
		ended, _ := attempt(func(t testing.TB, config plainstep.Config, url string) {
			config.Timeout, config.Width, config.Height = 200*time.Millisecond, 200, 200
			page := config.Open(t, url)
			page.Do("Run the script " + plainstep.Quote(fmt.Sprintf("document.body.innerHTML = '<button style=background:%s>Pay</button>'", colour)))
			page.Button("Pay").ExpectPicture("pay")
			page.ExpectPicture("home")
			page.Button("Pay").ExpectColour("red")
		})
		return strings.Join(ended.failures, "\n")
	}
	t.Setenv("PLAINSTEP_UPDATE_PICTURES", "1")
	if told := failures("red"); told != "" {
		t.Fatal(told)
	}
	t.Setenv("PLAINSTEP_UPDATE_PICTURES", "")
	if told := failures("blue"); !strings.Contains(told, `button "Pay" does not look like looks_test.pictures`) {
		t.Errorf("got %q", told)
	}
}
