//go:build realmodel

package runner_test

import (
	"fmt"
	"net"
	"os"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/llm/openai"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/site"
)

// How well a model chooses is logged. What must hold of any model is that it is reached, and never overrules a name.
func TestARealModel(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil || os.Getenv("MODEL") == "" {
		t.Fatal("set MODEL to the path of a GGUF file", err)
	}
	port := listener.Addr().(*net.TCPAddr).Port
	_ = listener.Close()
	url := fmt.Sprint("http://127.0.0.1:", port)
	server, err := site.Start(t.Context(), fmt.Sprintf(`llama-server -m "$MODEL" --port %d -c 8192 -np 1`, port), ".", url+"/health", 2*time.Minute, site.Access{}.Probe())
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()

	a := newApp(t, button(``, "Brew", "brew")+button(``, "Descale", "descale")+button(``, "Steam milk", "steam")+button(``, "Power off", "off"))
	var tokens int64
	for _, c := range []struct {
		step, want string
		exact      bool
	}{
		{`Click Descale`, "descale", true}, {`Click the "Brew" button`, "brew", true}, {`Click "Grind"`, "", true},
		{`Click the thing that makes coffee`, "brew", false}, {`Click the limescale cleaner`, "descale", false},
		{`Click the frother`, "steam", false}, {`Click the toaster`, "", false},
	} {
		adviser := llm.NewAdviser(openai.New("local", "", url+"/v1/"), nil)
		record := a.run(t, steps(t, c.step), runner.Options{Resolve: resolve.Options{Mode: resolve.ModelFirst, Adviser: adviser}})
		did := a.happened()
		tokens += adviser.Usage().OutputTokens
		if t.Logf("%-36s wanted %-9q did %-9q %s", c.step, c.want, did, last(record).ResolvedBy); c.exact && did != c.want {
			t.Errorf("%s did %q", c.step, did)
		}
	}
	if tokens == 0 {
		t.Error("the model never answered")
	}
}
