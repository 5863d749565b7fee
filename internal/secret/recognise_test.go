package secret_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/secret"
)

const jwt = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbmEifQ.c2lnbmF0dXJlLXg"

// Each pair is a text with its secret between « and », and a like text that must stay as it is.
func TestTokensAreRecognisedAndTheirNeighboursAreNot(t *testing.T) {
	for _, pair := range [][2]string{
		{"refresh failed for «" + jwt + "».", "/items?after=eyJpZCI6MTIzNH0"},
		{"sent Bearer «k3J9x0Qm2»", "Bearer authentication is required"},
		{"Authorization: Basic «YW5hOmh1bnRlcg==»", "Authorization: Bearer undefined"},
		{"postgres://app:«p@ss»@db/shop", "http://localhost:3000/users/ana@corp.test"},
		{"with «sk_" + "live_a1B2c3D4e5F6» and «gh" + "p_a1B2c3D4e5F6g7H8»", "class sk-fading-circle-large-spinner, npm_config_user_agent_string"},
		{"-----BEGIN PRIVATE KEY-----\n«MIIEvQ\nIBADAN»\n-----END PRIVATE KEY-----", "-----BEGIN PUBLIC KEY-----\nMIIEvQ"},
		{"/reset?token=«abc»&next=/cart", "/reset?token=undefined&token_type=code&tokens=500"},
		{"/cb#access_token=«x9-Lm»&expires_in=3600", "/docs#access_token"},
		{"/cb?code=«4/0AX4XfWh8kq2»&state=«9f86d081884c7d65»#top", "/cart?code=SUMMER-SALE-2031&state=open&key=price_descending"},
		{"/f?X-Amz-Signature=«9f86d081884c7d65»", "/orders?id=9f86d081884c7d65"},
		{"/in?next=%2Freset%3Ftoken%3D«abc123»%26a%3D1", "/in?next=%2Fcart%3Fpage%3D2"},
		{"/a;jsessionid=«A1B2C3D4E5»?x=1", "/agenda?session=morning"},
		{"/reset-password/«9f86d081884c7d65»", "/reset-password/confirmation-sent"},
		{`{"refreshToken":"«r-one»","user":"ana"}`, `{"token":"expired","password":"is too short","code":"ERR_BAD_REQUEST"}`},
		{`said "{\"api_key\":\"«abcd»\"}"`, `Unexpected token: 'export'`},
		{`{user[password]: '«sword fish»'}`, `{"passwordRequired":"always"}`},
		{`<input type="hidden" name="csrf_token" id="c" value="«Zx81»">`, `<input type="password" name="password" value=""><input name="q" value="mugs">`},
		{`<meta name="csrf-token" content="«Zx81»">`, `<meta name="keywords" content="mugs">`},
		{`localStorage.setItem("token", "«abcd»")`, `["password", "email"]`},
		{"DB_PASSWORD: «swordfish»", "Password: weak"},
		{"Password: «hunter2»", "Password: 8 characters or more"},
		{"Passwort=«geheim»", "PWD=/srv/app"},
		{"serve --db-password «swordfish» --port 80", "serve --password-file secrets.txt"},
		{"Your API key is «9f86d081884c7d65».", "Your tracking code is 1Z999AA10123456784."},
		{"/invite/«9f86d081884c7d65»/accept", "data:image/png;base64,sN+ffsKnG5iWSerdUt6WKey/TpOeCsfXFGR3RDM1hZji"},
		{"invalid session «9f86d081884c7d65»", "session storageQuotaExceededError at 2031-03-09T10:00:00Z"},
		{"user%5Bpassword%5D=«abc»&x=1", "user%5Bname%5D=ana&x=1"},
		{"user=ana&pass=«sword»", "/tickets?zone=2&pass=weekly"},
		{`{"refresh": "«aB3dE5fG7hJ9kL1»"}`, `{"refresh": "2031-03-09T10:00:00Z", "access": "administrator"}`},
		{`{"recovery_codes": ["«aB3d-E5fG»", "«plum-tree»", «48213377»], "n": ["kept"]}`, `{"country_codes": ["PT-11"], "tokens": ["blue"], "password": ["Passwords differ"]}`},
		{`said "{\"backupCodes\":[\"«1111-2222»\",\"«3333-4444»\"]}"`, `{"recovery_codes": ["is missing"]}`},
		{`<password>«sword»</password><wsse:Password Type="text">«fish»</wsse:Password>`, `login <password> <b>now</b> <code>9f86d081884c7d65</code>`},
		{`[["x-auth-token","«aB3dE5fG7hJ9»"]]`, `[["x-request-id","aB3dE5fG7hJ9"], ["password","password_confirmation"]]`},
		{`{"name":"api_key","value":"«abcd»"}`, `{"name":"city","value":"Lisbon"}, {"name":"password","label":"Yours"}`},
		{"/reset-password/MQ/«bx1k2m-0a1b2c3d4e5f60718293»/", "/reset-password/MQ/set-password/ /verify/orders/9f86d081884c7d65"},
		{"mysql -u root -p«sword» shop; mysqldump -p'«a b»'", "mysql -P3306 -p shop && mkdir -pv db; docker run --name mysql -p3306:3306 db"},
		{`curl -u admin:«sword» localhost; curl -s --user "ana:«a b»"`, "curl -u admin:$PASS localhost && docker run -u 1000:1000 app"},
		{"Missing key: «9f86d081884c7d65»", "Missing key: checkout.title2024"},
	} {
		var none secret.Set
		text, want := strings.NewReplacer("«", "", "»", "").Replace(pair[0]), pair[0]
		for strings.Contains(want, "«") {
			want = want[:strings.Index(want, "«")] + secret.Mask + want[strings.Index(want, "»")+len("»"):]
		}
		if got := none.Mask(text); got != want || none.Mask(got) != got {
			t.Errorf("%s reads %s", text, got)
		}
		if got := none.Mask(pair[1]); got != pair[1] {
			t.Errorf("%s reads %s", pair[1], got)
		}
	}
}

func TestFieldsThatAskForSecrets(t *testing.T) {
	for field := range strings.SplitSeq(`"API key"|Passwort|Pasword|Passwrod|Mot de passe|Contraseña|Новый пароль|パスワード|#pwd|the access token field|2FA code|Credit card|New value in the Password row`, "|") {
		if !secret.IsAskedFor(field) {
			t.Errorf("%s is not taken for a secret", field)
		}
	}
	for field := range strings.SplitSeq(`API key name|Passport|Postcode|Password hint|Secret question|Keyword|Key|Promo code|Name on credit card holder|Email in the Forgot password form|Shipping`, "|") {
		if secret.IsAskedFor(field) {
			t.Errorf("%s is taken for a secret", field)
		}
	}
}

func TestWhatASessionHoldsIsSecretIfItIsAToken(t *testing.T) {
	var set secret.Set
	for name, value := range map[string]string{
		"sid": "s%3Aq8Zr2LmX0pWv7TnB.c2lnbmF0dXJl", "_shop": "9f86d081884c7d65", "session": "hello-world-77", "app": `{"auth":{"token":"n3sted-one"},"city":"Lisbon-2031"}`,
		"theme": "high-contrast", "auth_user": "ana@corp.test", "token": "admin", "cart_id": "7c9e6679-7425-40de-944b-e07fc1f90ae7", "seen": "2031-03-09T10:00:00Z",
	} {
		set.LearnStored(name, value)
	}
	set.LearnHeader("Authorization", "Token hdr-4471-x")
	set.LearnHeader("Authorization", "Bearer undefined")
	set.LearnHeader("X-Request-Id", "req4471abcdef")
	set.Learn("/cb?token=in-addr-99")
	for word := range strings.FieldsSeq("q8Zr2LmX0pWv7TnB 9f86d081884c7d65 hello-world-77 n3sted-one hdr-4471-x in-addr-99") {
		if !set.In(word) {
			t.Errorf("%s is not masked", word)
		}
	}
	if plain := "high-contrast ana@corp.test admin 7c9e6679-7425-40de-944b-e07fc1f90ae7 2031-03-09T10:00:00Z Lisbon-2031 undefined req4471abcdef"; set.In(plain) {
		t.Error(set.Mask(plain))
	}
}

func TestEachLongCookieOfAHeaderIsSecret(t *testing.T) {
	if got := strings.Join(secret.InHeader("Cookie", "sid=0123456789; lang=en; token=abcd"), " "); got != "0123456789 abcd" {
		t.Error(got)
	}
}

func TestATokenThatWasCutBeforeItWasKnownIsMasked(t *testing.T) {
	var set secret.Set
	set.Add("9f86d081884c7d65")
	if got := set.Mask(`it said "no 9f86d08188…"`); got != `it said "no ********…"` {
		t.Error(got)
	}
}

func FuzzMask(f *testing.F) {
	f.Add(`a%3Ftoken%3Dx "password": "b" --pin 1 `+jwt, "x y")
	f.Fuzz(func(t *testing.T, text, value string) {
		var set secret.Set
		set.Add(value)
		set.LearnStored(value, text)
		set.LearnEnvironment([]string{text})
		set.Add(secret.InCode(text)...)
		set.Mask(text)
	})
}

func BenchmarkMaskAPage(b *testing.B) {
	var set secret.Set
	for i := range 20 {
		set.Add(fmt.Sprint(i, "q8Zr2LmX0pWv7TnB"))
	}
	page := strings.Repeat("- row \"Blue mug\": Delivery in 3 days, /products/blue-mug?page=2 Price: 12.50\n", 1000)
	b.SetBytes(int64(len(page)))
	for b.Loop() {
		set.Mask(page)
	}
}

func TestSecretsThatAPageHandsOut(t *testing.T) {
	for page, want := range map[string]string{
		"Store your recovery key (57PXS4DXSS) in a safe place.":                                "57PXS4DXSS",
		"Your new token has been generated. Copy it now.\n53750827949122ae4b364877de5bcf97":    "53750827949122ae4b364877de5bcf97",
		"Recovery codes\nKeep them safe.\n4f1ab-77c0d\nb0c2e-91aa3\nDone":                      "4f1ab-77c0d b0c2e-91aa3",
		"Your order 57PXS4DXSS is on its way.\n53750827949122ae4b364877de5bcf97":               "",
		"Tokens\n2031-03-09\nreports2031\nAccount settings\nLatest commit\n53750827949122ae4b": "",
	} {
		var set secret.Set
		if set.LearnShown(strings.Split(page, "\n")); strings.Join(set.Values(), " ") != want {
			t.Errorf("%q: got %q", page, set.Values())
		}
	}
}
