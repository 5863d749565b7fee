package step

import (
	"hash/crc32"
)

// wordMask is a set of words that may seem to hold a few more than it does.
type wordMask [8]uint64

func (m *wordMask) add(word string) {
	bit := crc32.ChecksumIEEE([]byte(word)) % uint32(64*len(m))
	m[bit/64] |= 1 << (bit % 64)
}

func (m *wordMask) meets(other *wordMask) bool {
	for i := range m {
		if m[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

func maskOf(tokens []token) (m wordMask) {
	for i := range tokens {
		m.add(tokens[i].word)
	}
	return m
}

// needs lists sets of words, and a sentence that fits a pattern has one of each. That rules out most patterns without trying them.
type needs []wordMask

func (n needs) metBy(words *wordMask) bool {
	for i := range n {
		if !n[i].meets(words) {
			return false
		}
	}
	return true
}

func (p pattern) needs() (all needs) {
	for _, e := range p {
		var one wordMask
		switch {
		case e.word != "":
			if one.add(e.word); e.inflects {
				one.add(e.word + "s")
				one.add(e.word + "es")
			}
			all = append(all, one)
		case len(e.choices) == 1:
			all = append(all, e.choices[0].needs()...)
		case e.choices != nil:
			all = append(all, needsOfAny(e.choices)...)
		}
	}
	return all
}

// needsOfAny joins the last need of each choice. If one of them needs nothing, so do they all.
func needsOfAny(choices []pattern) needs {
	var joined wordMask
	for _, choice := range choices {
		own := choice.needs()
		if len(own) == 0 {
			return nil
		}
		for i, bits := range own[len(own)-1] {
			joined[i] |= bits
		}
	}
	return needs{joined}
}
