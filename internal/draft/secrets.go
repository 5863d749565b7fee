package draft

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
)

var (
	reference = regexp.MustCompile(`\$\{[^{}]+\}`)
	notAWord  = regexp.MustCompile(`[^A-Z0-9]+`)
)

// nameSecrets finds a variable for each secret that has just become known: the one that it came from, or else one
// that is named after the field that it went into.
func (d *Draft) nameSecrets(steps []step.Step, events []result.Step) {
	for i, s := range steps {
		for _, name := range s.Variables() {
			if value, known := d.lookup(name); known && step.IsSecretName(name) {
				d.variables[strings.TrimSpace(value)] = name
			}
		}
		value, err := step.Expand(s.Value, func(string) (string, bool) { return "", false })
		if value = strings.TrimSpace(value); err == nil && i < len(events) && slices.Contains(d.live.Secrets(), value) {
			d.name(value, events[i].Name)
		}
	}
}

func (d *Draft) lookup(name string) (string, bool) {
	if value, given := d.options.Runner.Vars[name]; given || d.options.Runner.LookupEnv == nil {
		return value, given
	}
	return d.options.Runner.LookupEnv(name)
}

// name returns the variable for a secret. A new one has a name that marks it as secret, and means nothing else yet.
func (d *Draft) name(value, field string) string {
	if d.variables[value] != "" {
		return d.variables[value]
	}
	stem := strings.Trim(notAWord.ReplaceAllString(strings.ToUpper(field), "_"), "_")
	if !step.IsSecretName(stem) {
		stem = strings.TrimPrefix(stem+"_SECRET", "_")
	}
	for n, name := 2, stem; ; n, name = n+1, fmt.Sprint(stem, "_", n) {
		if other, set := d.lookup(name); (!set || other == value) && !slices.Contains(slices.Collect(maps.Values(d.variables)), name) {
			d.variables[value] = name
			return name
		}
	}
}

// WithVariables puts a reference in the place of each secret that a line spells out.
func (d *Draft) WithVariables(text string) string {
	// The longest comes first, so that a secret within another leaves nothing of the outer one.
	for _, value := range slices.SortedFunc(slices.Values(d.live.Secrets()), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		var one secret.Set
		quoted := step.Quote(value)
		one.Add(value, quoted[1:len(quoted)-1])
		if strings.Contains(text, quoted) {
			text = strings.ReplaceAll(text, quoted, `"${`+d.name(value, "")+`}"`)
		}
		references, parts := reference.FindAllString(text, -1), reference.Split(text, -1)
		for i, part := range parts {
			if masked := one.MaskKnown(part); masked != part {
				parts[i] = strings.ReplaceAll(masked, secret.Mask, "${"+d.name(value, "")+"}")
			}
			if i < len(references) {
				parts[i] += references[i]
			}
		}
		text = strings.Join(parts, "")
	}
	return text
}
