package main

import (
	"fmt"
	"strings"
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
