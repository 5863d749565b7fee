package secret

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// "Password" in the languages that forms most often use. These give a secret away even inside a longer word, as in PGPASSWORD.
const passwordWords = `password passwd passphrase passcode passwort kennwort wachtwoord motdepasse contraseña contrasena palavrapasse lösenord losenord
	adgangskode passord salasana hasło haslo jelszó jelszo şifre sifre katasandi mậtkhẩu парол 密码 密碼 パスワード 暗証番号 비밀번호 סיסמה كلمةالمرور पासवर्ड`

// Every name in every text is looked up in these, which a regular expression would make slow.
var (
	passwordParts = strings.Fields(passwordWords)
	// secretEndings and secretTerms are words, or a few run together, that can only mean a secret.
	secretEndings = strings.Fields(`secret token apikey accesskey privatekey secretkey licencekey licensekey signingkey encryptionkey masterkey authkey`)
	secretTerms   = setOf(passwordWords + ` senha heslo parola pwd pw pin otp totp cvv cvc jwt ssn cardnumber cardnum cardno ccnumber ccnum ccno
		securitycode verificationcode authenticationcode onetimecode recoverycode backupcode accesscode 2facode mfacode recoveryphrase seedphrase`)
	// variableWords are enough to mark a variable, which its author named.
	variableWords = setOf(`pass key keys mfa card auth bearer cookie credential credentials secrets tokens creditcard apikeys`)
	// hintingWords and sessionEndings may mean a secret, so the value must look the part.
	hintingWords   = setOf(`pass key auth bearer cookie credential credentials sid sig signature nonce authorization`)
	sessionEndings = strings.Fields(`session sessionid sess sessid csrf xsrf`)
	// parameterWords hint only as the whole name of a parameter: a tracking code is for the reader.
	parameterWords = setOf(`code state ticket hash hmac otc verifier codeverifier oobcode authcode samlresponse assertion access refresh`)
	// linkWords come before the token in the address of a link that is mailed.
	linkWords = setOf(`invite invitation reset verify verifyemail confirm confirmemail activate magic magiclink unsubscribe passwordreset`)
	// fillerWords leave the meaning of a name as it is.
	fillerWords = setOf(`v value confirm confirmation again repeat hash base`)
	// aboutWords make a field one that is about a secret, and holds none.
	aboutWords   = setOf(`name hint question label description type length id expiry policy strength prefix count limit symbol amount santa`)
	accountWords = setOf(`mail email username user login`)
	placingWords = setOf(`in for on of under above below inside within near to`)
)

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

func endsInAny(word string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// A term such as "mot de passe" has this many words at most.
const longestTerm = 3

// IsName says whether the name of a variable or a header marks its value as a secret, as SHOP_PASSWORD and apiKey do.
func IsName(name string) bool {
	parts := words(name)
	for i, word := range parts {
		if variableWords[word] || endsInTerm(parts[:i+1]) {
			return true
		}
	}
	return false
}

// IsAskedFor says whether a field's label or description, or the question of a prompt, asks for a secret.
func IsAskedFor(description string) bool {
	parts, identifies := words(description), false
	for i, word := range parts {
		if identifies && placingWords[word] {
			return false // As in "Email in the Forgot password form".
		}
		identifies = identifies || accountWords[word] || word == "name" || word == "search"
		last := i == len(parts)-1
		if endsInTerm(parts[:i+1]) && (last || !aboutWords[parts[i+1]]) || last && i > 0 && parts[i-1]+word == "creditcard" {
			return true
		}
	}
	return false
}

// IsAccount says whether a field's description asks who is signing in.
func IsAccount(description string) bool {
	return slices.ContainsFunc(words(description), func(word string) bool { return accountWords[word] })
}

// naming is what the name before a value says of it.
type naming int

const (
	ordinary naming = iota
	// parameter and hinting make a secret of a value that looks generated, the first only in an address or in JSON.
	parameter
	hinting
	// certain makes a secret of nearly any value.
	certain
)

// namingOf goes by how a name ends: access_token is a secret, and token_type is not.
func namingOf(name string) naming {
	parts := words(name)
	for len(parts) > 1 && (fillerWords[parts[len(parts)-1]] || unicode.IsDigit(rune(parts[len(parts)-1][0]))) {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 {
		return ordinary
	}
	last, lastTwo := parts[len(parts)-1], strings.Join(parts[max(0, len(parts)-2):], "")
	switch {
	case endsInTerm(parts) || last == "pass" && len(parts) > 1:
		return certain
	case hintingWords[last] || endsInAny(lastTwo, sessionEndings) || linkWords[strings.Join(parts, "")]:
		return hinting
	case parameterWords[strings.Join(parts, "")]:
		return parameter
	}
	return ordinary
}

func endsInTerm(parts []string) bool {
	last := parts[len(parts)-1]
	if slices.ContainsFunc(passwordParts, func(part string) bool { return strings.Contains(last, part) }) || misspellsPassword(last) {
		return true
	}
	for n := 1; n <= min(len(parts), longestTerm); n++ {
		term := strings.Join(parts[len(parts)-n:], "")
		if secretTerms[term] || endsInAny(term, secretEndings) {
			return true
		}
	}
	return false
}

// misspellsPassword matters because a step that names its field wrongly is the one that fails, and is shown.
func misspellsPassword(word string) bool {
	const shortest, longest, slips = 6, 10, 2
	return len(word) >= shortest && len(word) <= longest && word[0] == 'p' && !strings.HasPrefix(word, "passport") &&
		(levenshtein.ComputeDistance(word, "password") <= slips || levenshtein.ComputeDistance(word, "passcode") <= 1)
}

// words splits a phrase or an identifier, in lower case: APIKey2 is api, key and 2.
func words(text string) (parts []string) {
	for field := range strings.FieldsFuncSeq(text, func(c rune) bool { return !unicode.In(c, unicode.Letter, unicode.Mark, unicode.Digit) }) {
		runes, start := []rune(field), 0
		for i := 1; i <= len(runes); i++ {
			if i == len(runes) || unicode.IsDigit(runes[i]) != unicode.IsDigit(runes[i-1]) ||
				unicode.IsUpper(runes[i]) && (unicode.IsLower(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
				parts, start = append(parts, strings.ToLower(string(runes[start:i]))), i
			}
		}
	}
	return parts
}
