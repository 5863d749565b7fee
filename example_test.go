package plainstep_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/plainstep/plainstep"
)

// Controls and English steps mix in one test. Here narrate stands in for go test -v.
func Example() {
	narrate(func(t testing.TB, config plainstep.Config, url string) {
		page := config.Open(t, url)
		page.Field("File").Fill("keychain")
		page.RadioGroup("Quality").Select("Standard")
		page.Button("Export", plainstep.TestID("export")).As("Confirm the export").Click()
		page.Do(`Expect the page to show "Exported keychain.stl (Standard)"`)
	})
	// Output:
	// ✓ Type "keychain" into field "File"
	// ✓ Select option "Standard" in radio group "Quality"
	// ✓ Confirm the export
	// ✓ Assert the page shows "Exported keychain.stl (Standard)"
}

func ExampleControl_Within() {
	narrate(func(t testing.TB, config plainstep.Config, url string) {
		page := config.Open(t, url+"/controls.html")
		page.Button("Remove").Within(page.Row("Blue mug")).Click()
		page.Table("Cart").ExpectRow("Red cup")
	})
	// Output:
	// ✓ Click button "Remove" in row "Blue mug"
	// ✓ Assert table "Cart" has a row containing "Red cup"
}

// A failed test tells its whole story in razo-steps.json: here nobody chose a quality.
func Example_artifact() {
	_, artifact := attempt(func(t testing.TB, config plainstep.Config, url string) {
		config.Title, config.Timeout = "export a model without choosing quality", time.Second
		page := config.Open(t, url)
		page.Field("Filename", plainstep.TestID("filename")).Fill("mi-llavero")
		page.Select("Format", plainstep.TestID("format")).Choose("3MF")
		page.Button("Export", plainstep.TestID("export")).Click()
		page.Label("Export status", plainstep.TestID("status")).ExpectText("Exported mi-llavero.3mf (Standard)")
	})

	var record struct {
		Test, File, Status, Error string
		Steps                     []map[string]any
	}
	if err := json.Unmarshal(artifact, &record); err != nil {
		panic(err)
	}
	fmt.Printf("test: %s\nfile: %s\nstatus: %s\nerror: %s\n", record.Test, record.File, record.Status, record.Error)
	for _, step := range record.Steps {
		fmt.Println()
		for _, field := range []string{"action", "controlType", "name", "sentence", "detail", "expected", "actual", "selector", "status", "healed", "domCandidates"} {
			if value, has := step[field]; has {
				fmt.Printf("%s: %v\n", field, value)
			}
		}
	}
	// Output:
	// test: export a model without choosing quality
	// file: example_test.go
	// status: failed
	// error: label "Export status" has text "Error: missing fields"
	//
	// action: fill
	// controlType: field
	// name: Filename
	// sentence: Type "mi-llavero" into field "Filename"
	// detail: mi-llavero
	// selector: [data-testid="filename"]
	// status: passed
	//
	// action: choose
	// controlType: select
	// name: Format
	// sentence: Choose "3MF" in select "Format"
	// detail: 3MF
	// selector: [data-testid="format"]
	// status: passed
	//
	// action: click
	// controlType: button
	// name: Export
	// sentence: Click button "Export"
	// selector: [data-testid="export"]
	// status: passed
	//
	// action: assert-text
	// controlType: label
	// name: Export status
	// sentence: Assert label "Export status" has text "Exported mi-llavero.3mf (Standard)"
	// expected: Exported mi-llavero.3mf (Standard)
	// actual: Error: missing fields
	// selector: [data-testid="status"]
	// status: failed
}
