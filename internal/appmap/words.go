package appmap

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lock"
)

// Vocabulary is a set of words and phrases that controls, pages and addresses use for one kind of thing.
type Vocabulary struct{ pattern *regexp.Regexp }

func vocabulary(alternatives string) Vocabulary {
	return Vocabulary{regexp.MustCompile(`(^| )(` + alternatives + `)( |$)`)}
}

// In reports whether any of the texts holds one of the words. A text may be a name, an identifier or an address.
func (v Vocabulary) In(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return v.pattern.MatchString(words(text)) })
}

// leads reports whether a text begins with one of the words.
func (v Vocabulary) leads(text string) bool {
	first, _, _ := strings.Cut(words(text), " ")
	return v.In(first)
}

func words(text string) string { return strings.Join(slices.Collect(dom.IdentifierWords(text)), " ") }

// The vocabularies.
var (
	Leaving  = vocabulary(`log ?out|log ?off|sign ?out|sign ?off`)
	Deleting = vocabulary(`delete|remove|trash|destroy|erase|discard|bin`)
	Changing = vocabulary(`delete|remove|trash|destroy|erase|clear|empty|purge|truncate|drop|wipe|reset|restore|revert|undo|revoke|` +
		`save|submit|send|post|publish|unpublish|apply|confirm|approve|reject|accept|decline|archive|unarchive|activate|deactivate|enable|disable|` +
		`pay|buy|purchase|checkout|place order|subscribe|unsubscribe|follow|unfollow|like|vote|upvote|downvote|star|favou?rite|pin|mark|assign|` +
		`deploy|run|execute|start|stop|restart|shut ?down|install|uninstall|update|upgrade|import|upload|sync|merge|duplicate|clone|copy|move|unpin|unstar|unlike|watch|unwatch|bookmark|flag|take|claim|hold|unhold|escalate|track|untrack|` +
		`invite|ban|block|lock|unlock|impersonate|generate|regenerate|backup|cancel \w+|close (issue|ticket|account)|toggle \w+|dark mode|` +
		`yes|ok|done|complete|resolve|reopen|join|leave|resend|retry|print|close \w+`)
	Creating   = vocabulary(`new|add|create|compose|write|plus|upload|attach|reply|(post|start|submit|ask|log|record|report|open|leave) an?`)
	Collecting = vocabulary(`^add (\w+ )?to`)
	Exporting  = vocabulary(`download|export`)
	// Onward is for what leads to the next page of a form, and Finishing for what ends it.
	Onward     = vocabulary(`^(next|continue|proceed|check ?out|go to checkout|review (your )?order)`)
	Finishing  = vocabulary(`^(finish|confirm|place|complete|submit|create|save|done|book|publish|post)`)
	Editing    = vocabulary(`edit|modify|rename|pencil|pen|changes?|update|revise`)
	Saving     = vocabulary(`save|create|add|submit|post|publish|update|apply|ok|done|confirm|rename|insert|send|comment|reply|upload|attach|next|continue|finish|move|place`)
	Confirming = vocabulary(`yes|confirm|delete|remove|ok|sure|proceed|continue|trash`)
	Declining  = vocabulary(`no|cancel|back|close|keep|discard|reset|preview|draft|^(times|x|xmark|dismiss)$`)
	Searching  = vocabulary(`search|find|filter|query|look ?up`)
	SigningIn  = vocabulary(`log ?in|sign ?in|log ?on`)
	More       = vocabulary(`more|options|actions|menu|ellipsis|dots|kebab|manage|operations`)
	Naming     = vocabulary(`name|title|subject|label|summary|headline|task|todo|topic`)
	Private    = vocabulary(`passwords?|passwd|settings?|preferences?|configuration|config|billing|payments?|pay|^subscription$|(my|your|manage|cancel|upgrade|change) subscription|credit card|card number|` +
		`profile|security|permissions?|api keys?|tokens?|credentials?|secrets?|backups?|2 ?fa|mfas?|otps?|auths?|oauth|roles?|superusers?|invite|invitations?|sign ?up|register|webhooks?|(ssh|gpg) keys?`)
	// Paying is for fields and buttons that take or use the means to pay.
	Paying      = vocabulary(`pay|buy|purchase|payment (method|details)|(credit|debit) card|card (number|holder)|name on card|cvc|cvv|iban|paypal`)
	personal    = vocabulary(`^(my |user )?(accounts?|me|user)$`)
	identity    = vocabulary(`e ?mails?|user ?name|avatar|details`)
	Applying    = vocabulary(`go|apply|submit|ok|filter|search|show|update`)
	Asking      = vocabulary(`sure|really|confirm|confirmation|cannot be undone|can t be undone|permanently|irreversible|do you want`)
	Complaining = vocabulary(`required|invalid|errors?|must|please|cannot|can t|missing|blank|empty|failed|needs?|enter an?|not valid|at least|at most|too (short|long)|already|only|should`)
	Nothing     = vocabulary(`no|nothing|not found|none|empty`)
	Paging      = vocabulary(`next|previous|prev|first|last|page|older|newer|items`)
	// Technical is for links that are meant for programs and their authors.
	Technical = vocabulary(`api|rss|atom|feed|raw|licen[cs]es?|docs|documentation|changelog|debug`)
	// Passing is for commands that leave nothing behind in the app.
	Passing    = vocabulary(`^(copy|print|reset|clear|refresh|share|close (the )?(dialog|modal|panel|menu|window|sidebar))`)
	Chance     = vocabulary(`^(random|shuffle)`)
	Selection  = vocabulary(`selected`)
	Everything = vocabulary(`all|everything|every`)
	// Partial is for the controls that act on a part of a record, or on another one.
	Partial = vocabulary(`all|selected|related|another|field|file|image|attachment|link|comment|tag|formatting`)
	// Reading is for the addresses to which pages send a POST in order to read. "/shopping-list" may as well add to one.
	Reading = vocabulary(`search|query|^list \w+|filter|find|get|fetch|load|count|suggest|autocomplete|refresh|realtime|negotiate|socket|poll`)
	// asking is for the name of a remote procedure that reads, whatever it reads.
	asking = vocabulary(`^(batch )?(get|list|fetch) \w+`)
	// shelves holds the places that are called by the verb which puts a record there.
	shelves = vocabulary(`^(archive|trash|bin|done|watch ?list)$`)
	// commanding is for a part of an address that can only be an order. "Archive", "post" and "export" are also places.
	commanding = vocabulary(`approve|reject|decline|toggle|(de)?activate|enable|disable|(un)?publish|unarchive|clear|purge|truncate|wipe|reset|restore|revert|revoke|` +
		`ban|unban|unlock|unsubscribe|unfollow|(up|down)vote|restart|shutdown|uninstall|cancel|duplicate|clone|impersonate|mark \w+|` +
		`take|claim|close|reopen|(un)?hold|(un)?pin|(un)?star|(un)?like|follow|subscribe|vote|unwatch|lock|escalate|flag`)
)

// ownWord matches what ${unique} expands to, in this run or an earlier one.
var ownWord = regexp.MustCompile(`(?i)[bcdfghjkmnpqrstvwxz]{7}([^a-z]|$)`)

// MadeByATest reports whether a text belongs to a record that a generated test left behind.
func MadeByATest(text string) bool { return ownWord.MatchString(text) }

var afterNoun = regexp.MustCompile(` (in|for|to|on|from|with|and) .*`)

// Noun returns what a control such as "Add a new book" makes, or "".
func Noun(label string) string {
	filler := []string{"new", "add", "create", "compose", "write", "plus", "a", "an", "another", "the", "select", "to", "change", "all", "my", "your", "our", "of", "this", "upload", "attach", "save", "submit", "start", "leave", "ask", "for", "in", "one"}
	label = afterNoun.ReplaceAllString(words(label), "")
	if rest, posts := strings.CutPrefix(label, "post "); posts && remarking.In(rest) {
		label = rest
	}
	kept := slices.DeleteFunc(strings.Fields(label), func(word string) bool { return slices.Contains(filler, word) })
	return strings.Join(kept[:min(len(kept), 3)], " ")
}

// withoutData takes the numbers and the words that a test gave out of a name.
func withoutData(name string) string {
	return words(strings.Join(slices.DeleteFunc(strings.Fields(WithoutNumbers(name)), MadeByATest), " "))
}

// SaysCreate reports whether a control's name promises a new record.
func SaysCreate(name string) bool {
	said := strings.Fields(words(name))
	// "CreateOption" is a name in some code.
	opens := len(said) > 0 && (len(said) < 3 || strings.Contains(name, " ")) && len(said) <= 5 && (Creating.In(said[0]) || len(said) > 1 && len(said[1]) <= 2 && Creating.In(said[0]+" "+said[1]))
	opens = opens || len(said) == 2 && said[0] == "post" && remarking.In(said[1])
	// "Write the report" is the title of a record.
	opens = opens && (said[0] != "write" || len(said) < 3 || len(said[1]) <= 2)
	return strings.TrimSpace(name) == "+" || opens && !Collecting.In(name) && !Searching.In(name)
}

var count = regexp.MustCompile(`^\d{1,2}( \pL+)?$`)

// IsCount reports whether a text is a small number, perhaps of something, and no span of time.
func IsCount(text string) bool {
	return count.MatchString(text) && !lock.Volatile(text) && !spans.In(text)
}

var spans = vocabulary(`s|secs?|seconds?|mins?|minutes?|hours?|days?|jan\w*|feb\w*|mar|march|apr\w*|may|june?|july?|aug\w*|sep\w*|oct\w*|nov\w*|dec\w*`)

// HasWords reports whether a text has a letter or a digit.
func HasWords(text string) bool {
	return strings.ContainsFunc(text, func(char rune) bool { return unicode.IsLetter(char) || unicode.IsDigit(char) })
}

// ReadsByName reports whether a POST to a path only carries a question.
func ReadsByName(address string) bool {
	name := path.Base(address)
	if asking.In(name) {
		return !slices.ContainsFunc(strings.Fields(words(name)), func(word string) bool { return word == "or" || word == "and" })
	}
	return Reading.In(name) && !Changing.In(address) && !Creating.In(address) && !Editing.In(address)
}

// IsSymbol reports whether a text is one emoji.
func IsSymbol(text string) bool { return emoji.MatchString(text) }

var emoji = regexp.MustCompile(`^[\x{1F300}-\x{1FAFF}\x{2764}]\x{FE0F}?$`)

var age = regexp.MustCompile(`(?i) ago$|^(now|just now|today|yesterday)$|^(about|over|almost|less than)? ?(\d+|an?) (second|minute|hour|day|week|month|year)s?$`)

// IsAge reports whether a text tells how long ago something was.
func IsAge(text string) bool { return age.MatchString(text) }
