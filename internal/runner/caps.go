package runner

import "github.com/plainstep/plainstep/internal/result"

// keptPastCap is how many entries of each sort a full list still takes.
const keptPastCap = 3

// appendCapped shortens a record without hiding anything from those who judge it: once a list has reached its cap, it
// still takes the first few entries of each sort.
func appendCapped[T any, Sort comparable](list []T, entry T, limit int, sortOf func(T) Sort) []T {
	alike := 0
	for _, earlier := range list[min(limit, len(list)):] {
		if sortOf(earlier) == sortOf(entry) {
			alike++
		}
	}
	if alike >= keptPastCap {
		return list
	}
	return append(list, entry)
}

func sortOfRequest(r result.Request) [6]any {
	// Whole seconds are enough to keep a slow one.
	return [...]any{r.Method, r.Resource, r.Status, r.Failure, r.Mocked, min(r.DurationMs/1000, 10)}
}
