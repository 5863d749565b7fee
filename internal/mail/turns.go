package mail

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var mailAddress = regexp.MustCompile(`[\pL\pN._%+='-]+@[\pL\pN.-]*[\pL\pN]`)

// IsAddress says whether a text is one address and no more.
func IsAddress(text string) bool { return text != "" && mailAddress.FindString(text) == text }

// Turns keeps a test that reads an address's mail from running beside others that may cause some. The zero value is ready.
type Turns struct{ byAddress sync.Map }

// Take waits until no other test reads the mail of an address that these texts mention, and until none mentions an
// address that this one reads. It returns the function that ends the turn.
func (t *Turns) Take(texts, read []string) (end func()) {
	reads := map[string]bool{}
	for _, address := range mailAddress.FindAllString(strings.ToLower(strings.Join(texts, " ")), -1) {
		reads[address] = false
	}
	for _, address := range read {
		reads[strings.ToLower(address)] = true
	}
	var held []sync.Locker
	// In one order, no two tests can wait for each other.
	for _, address := range slices.Sorted(maps.Keys(reads)) {
		shared, _ := t.byAddress.LoadOrStore(address, &sync.RWMutex{})
		var lock sync.Locker = shared.(*sync.RWMutex)
		if !reads[address] {
			lock = shared.(*sync.RWMutex).RLocker()
		}
		lock.Lock()
		held = append(held, lock)
	}
	return func() {
		for _, lock := range held {
			lock.Unlock()
		}
	}
}
