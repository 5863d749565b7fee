package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/result"
)

const (
	suiteTest = `## Note %[1]d
1. Go to /
2. Type "user%[1]d@example.test" into Email
3. Type "correct-horse" into Password
4. Click the Sign in button
5. Expect the Notes heading to be visible
6. Type "Plan %[1]d" into Title
7. Click Add
8. Click Pin
9. Expect the page to show "Pinned"
10. Click the Archive link
11. Click Empty
12. Expect the page to show "All gone"

`
	suiteSpec = `test('Note %[1]d', async ({ page }) => {
  await page.goto('/');
  await page.getByLabel('Email').fill('user%[1]d@example.test');
  await page.getByLabel('Password').fill('correct-horse');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByRole('heading', { name: 'Notes' })).toBeVisible();
  await page.getByLabel('Title').fill('Plan %[1]d');
  await page.getByRole('button', { name: 'Add' }).click();
  await page.getByRole('button', { name: 'Pin' }).click();
  await expect(page.getByText('Pinned')).toBeVisible();
  await page.getByRole('link', { name: 'Archive' }).click();
  await page.getByRole('button', { name: 'Empty' }).click();
  await expect(page.getByText('All gone')).toBeVisible();
});
`
	largeSpec = `test('large', async ({ page }) => {
  await page.goto('/stock/%d');
  for (let n = 1; n <= %d; n++) {
    const began = performance.now();
    await page.getByRole('button', { name: 'Restock ' + n * %d, exact: true }).click();
    console.log('click took', performance.now() - began);
  }
});`
	// Each click changes the page, and needs a scroll.
	largeClicks = 7
	rowsApart   = 251
)

func repeated(format string, count int) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, format, n)
	}
	return text.String()
}

// interleave measures both in turn, with the order reversed each round, and returns the medians.
func (b *bench) interleave(measures ...func() (float64, error)) (ours, theirs, ratio float64, err error) {
	var results [2][]float64
	var ratios []float64
	for round := range b.rounds {
		for turn := range 2 {
			i := (round + turn) % 2
			value, err := measures[i]()
			if err != nil {
				return 0, 0, 0, err
			}
			results[i] = append(results[i], value)
		}
		ratios = append(ratios, results[0][round]/results[1][round])
	}
	return median(results[0]), median(results[1]), median(ratios), nil
}

func (b *bench) suite() error {
	for _, count := range []int{1, 20} {
		ours, theirs, ratio, err := b.interleave(func() (float64, error) {
			seconds, _, err := timed(b.plainstep(repeated(suiteTest, count)))
			return seconds, err
		}, func() (float64, error) {
			seconds, _, err := timed(b.playwright(repeated(suiteSpec, count)))
			return seconds, err
		})
		if err != nil {
			return err
		}
		fmt.Printf("%d tests of 12 steps: plainstep %.2f s, Playwright %.2f s, ratio %.2f\n", count, ours, theirs, ratio)
	}
	return nil
}

func (b *bench) largePage() error {
	ours, theirs, ratio, err := b.interleave(func() (float64, error) { return b.ourClick(10_000) }, func() (float64, error) {
		_, output, err := timed(b.playwright(fmt.Sprintf(largeSpec, 10_000, largeClicks, rowsApart)))
		if err != nil {
			return 0, err
		}
		var clicks []float64
		for _, found := range regexp.MustCompile(`click took \D*([\d.]+)`).FindAllStringSubmatch(regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(output, ""), -1) {
			ms, _ := strconv.ParseFloat(found[1], 64)
			clicks = append(clicks, ms)
		}
		return median(clicks), nil
	})
	if err != nil {
		return err
	}
	fmt.Printf("a click among 10,000 elements: plainstep %.0f ms, Playwright %.0f ms, ratio %.2f\n", ours, theirs, ratio)
	huge, err := b.ourClick(100_000)
	fmt.Printf("a click among 100,000 elements: plainstep %.0f ms, %.1f times as long\n", huge, huge/ours)
	return err
}

// ourClick returns the median time of a click step, in milliseconds.
func (b *bench) ourClick(elements int) (float64, error) {
	test := fmt.Sprintf("- Go to /stock/%d\n", elements)
	for n := 1; n <= largeClicks; n++ {
		test += fmt.Sprintf("- Click the \"Restock %d\" button\n", n*rowsApart)
	}
	_, _, err := timed(b.plainstep(test + fmt.Sprintf("- I should see \"Did: Restock %d\"\n", largeClicks*rowsApart)))
	stored, readErr := project.ReadResults(filepath.Join(b.dir, result.DefaultDir))
	if err = cmp.Or(err, readErr); err != nil {
		return 0, err
	}
	var clicks []float64
	for _, event := range stored.Tries[0].Steps[1 : largeClicks+1] {
		clicks = append(clicks, float64(event.DurationMs))
	}
	return median(clicks), nil
}
