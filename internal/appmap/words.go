package appmap

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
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

func words(text string) string { return strings.Join(slices.Collect(dom.IdentifierWords(text)), " ") }

// The vocabularies.
var (
	Leaving  = vocabulary(`log ?out|log ?off|sign ?out|sign ?off`)
	Deleting = vocabulary(`delete|remove|trash|destroy|erase|discard|bin`)
	Changing = vocabulary(`delete|remove|trash|destroy|erase|clear|empty|purge|truncate|drop|wipe|reset|restore|revert|undo|revoke|` +
		`save|submit|send|post|publish|unpublish|apply|confirm|approve|reject|accept|decline|archive|unarchive|activate|deactivate|enable|disable|` +
		`pay|buy|purchase|checkout|place order|subscribe|unsubscribe|follow|unfollow|like|vote|upvote|downvote|star|favou?rite|pin|mark|assign|` +
		`deploy|run|execute|start|stop|restart|shut ?down|install|uninstall|update|upgrade|import|upload|sync|merge|duplicate|clone|copy|move|` +
		`invite|ban|block|lock|unlock|impersonate|generate|regenerate|backup|cancel \w+|close (issue|ticket|account)|add \w* ?to|toggle theme|dark mode|` +
		`yes|ok|done|complete|resolve|reopen|join|leave|resend|retry|download|export|print`)
	Creating   = vocabulary(`new|add|create|compose|write|plus`)
	Editing    = vocabulary(`edit|modify|rename|pencil|pen|change`)
	Saving     = vocabulary(`save|create|add|submit|post|publish|update|apply|ok|done|confirm|rename|insert`)
	Confirming = vocabulary(`yes|confirm|delete|remove|ok|sure|proceed|continue|trash`)
	Declining  = vocabulary(`no|cancel|back|close|keep|discard|reset|preview|draft`)
	Searching  = vocabulary(`search|find|filter|query|look ?up`)
	SigningIn  = vocabulary(`log ?in|sign ?in|log ?on`)
	More       = vocabulary(`more|options|actions|menu|ellipsis|dots|kebab|manage|operations`)
	Naming     = vocabulary(`name|title|subject|label|summary|headline|task|todo|topic`)
	Private    = vocabulary(`passwords?|passwd|settings?|preferences?|configuration|config|billing|payments?|pay|checkout|subscriptions?|credit card|card number|` +
		`accounts?|profile|security|permissions?|api keys?|tokens?|credentials?|secrets?|backups?|2 ?fa|mfas?|otps?|auths?|oauth|roles?|superusers?|invite|invitations?|sign ?up|register`)
	Applying    = vocabulary(`go|run|apply|submit|ok|execute`)
	Asking      = vocabulary(`sure|really|confirm|confirmation|cannot be undone|can t be undone|permanently|irreversible|do you want`)
	Complaining = vocabulary(`required|invalid|errors?|must|please|cannot|can t|missing|blank|empty|failed|needs?`)
	Nothing     = vocabulary(`no|nothing|not found|none|empty`)
	Paging      = vocabulary(`next|previous|prev|first|last|page|older|newer|items`)
	Everything  = vocabulary(`all|everything|every`)
	// Partial is for the controls that act on a part of a record, or on another one.
	Partial = vocabulary(`all|selected|related|another|field|file|image|attachment|link|comment|tag|formatting`)
	// Reading is for the addresses to which pages send a POST in order to read. "/shopping-list" may as well add to one.
	Reading = vocabulary(`search|query|^list \w+|filter|find|get|fetch|load|count|suggest|autocomplete|refresh|realtime|negotiate|socket|poll`)
	// commanding is for a part of an address that can only be an order. "Archive", "post" and "export" are also places.
	commanding = vocabulary(`approve|reject|decline|toggle|(de)?activate|enable|disable|(un)?publish|unarchive|clear|purge|truncate|wipe|reset|restore|revert|revoke|` +
		`ban|unban|unlock|unsubscribe|unfollow|(up|down)vote|restart|shutdown|uninstall|cancel|duplicate|clone|impersonate|mark \w+`)
)

// ownWord matches what ${unique} expands to, in this run or an earlier one.
var ownWord = regexp.MustCompile(`(?i)[bcdfghjkmnpqrstvwxz]{7}\b`)

// MadeByATest reports whether a text belongs to a record that a generated test left behind.
func MadeByATest(text string) bool { return ownWord.MatchString(text) }

// Noun returns what a control such as "Add a new book" makes, or "".
func Noun(label string) string {
	filler := []string{"new", "add", "create", "compose", "write", "plus", "a", "an", "another", "the", "select", "to", "change", "all", "my", "your", "our", "list", "of"}
	kept := slices.DeleteFunc(strings.Fields(words(label)), func(word string) bool { return slices.Contains(filler, word) })
	return strings.Join(kept[:min(len(kept), 3)], " ")
}
