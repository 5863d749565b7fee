package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/result"
)

const (
	largeSpec = `test('large', async ({ page }) => {
  await page.goto('/stock/%d');
  for (let n = 1; n <= %d; n++) {
    const name = 'Restock ' + n * %d, began = performance.now();
    await page.getByRole('button', { name, exact: true }).click();
    const clicked = performance.now();
    await expect(page.getByText('Did: ' + name)).toBeVisible();
    console.log('click took ' + (clicked - began) + ', check took ' + (performance.now() - clicked));
  }
});`
	// Each click changes the page, and needs a scroll.
	largeClicks = 7
	rowsApart   = 251
)

func (b *bench) largePage() error {
	for _, kind := range []string{"click", "check"} {
		ours, theirs, ratio, err := b.interleave(
			func() (float64, error) { return b.ourStep(kind, 10_000) },
			func() (float64, error) { return b.theirStep(kind, 10_000) })
		if err != nil {
			return err
		}
		fmt.Printf("a %s among 10,000 elements: plainstep %.0f ms, Playwright %.0f ms, ratio %.2f\n", kind, ours, theirs, ratio)
		// Playwright's test times out at this size.
		huge, err := b.ourStep(kind, 100_000)
		if err != nil {
			return err
		}
		fmt.Printf("a %s among 100,000 elements: plainstep %.0f ms, %.1f times as long\n", kind, huge, huge/ours)
	}
	return nil
}

// ourStep and theirStep return the median time of a click or a check, in milliseconds.
func (b *bench) ourStep(kind string, elements int) (float64, error) {
	test := fmt.Sprintf("- Go to /stock/%d\n", elements)
	for n := 1; n <= largeClicks; n++ {
		test += fmt.Sprintf("- Click the \"Restock %[1]d\" button\n- I should see \"Did: Restock %[1]d\"\n", n*rowsApart)
	}
	_, _, err := timed(b.plainstep(test))
	stored, readErr := project.ReadResults(filepath.Join(b.dir, result.DefaultDir))
	if err = cmp.Or(err, readErr); err != nil {
		return 0, err
	}
	var times []float64
	for i, event := range stored.Tries[0].Steps[1:] {
		if isClick := i%2 == 0; isClick == (kind == "click") {
			times = append(times, float64(event.DurationMs))
		}
	}
	return median(times), nil
}

func (b *bench) theirStep(kind string, elements int) (float64, error) {
	_, output, err := timed(b.playwright(fmt.Sprintf(largeSpec, elements, largeClicks, rowsApart)))
	if err != nil {
		return 0, err
	}
	var times []float64
	for _, found := range regexp.MustCompile(kind+` took ([\d.]+)`).FindAllStringSubmatch(output, -1) {
		ms, _ := strconv.ParseFloat(found[1], 64)
		times = append(times, ms)
	}
	return median(times), nil
}
