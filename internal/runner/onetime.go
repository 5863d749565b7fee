package runner

import (
	"context"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"github.com/plainstep/plainstep/internal/failure"
)

// A code must last until its form has been sent.
const shortestCodeLife = 3 * time.Second

// oneTimeCode returns the code that an authenticator would show. A server may take each code only once, so it waits for
// one that this run has not used.
func (r *stepRun) oneTimeCode(ctx context.Context) (string, error) {
	r.secrets.Add(r.Value)
	key, options := r.Value, totp.ValidateOpts{Period: 30, Digits: otp.DigitsSix}
	if given, err := otp.NewKeyFromURL(key); err == nil && strings.HasPrefix(key, "otpauth://totp/") {
		key, options = given.Secret(), totp.ValidateOpts{Period: uint(min(max(given.Period(), 1), 600)), Digits: given.Digits(), Algorithm: given.Algorithm()}
	}
	key = strings.ToUpper(strings.NewReplacer(" ", "", "-", "").Replace(key))
	r.secrets.Add(key)
	const shortestKey = 10
	if _, err := totp.GenerateCodeCustom(key, time.Now(), options); err != nil || len(key) < shortestKey {
		return "", failure.BadStep("the secret is not one that an authenticator takes").
			Suggesting("give the key that the app shows beside its QR code, which has the letters A to Z and the digits 2 to 7, or the otpauth:// address in that code")
	}
	from := r.runner.claimCode(key, time.Duration(options.Period)*time.Second) //nolint:gosec // It is 600 at most.
	if wait := time.Until(from); wait > 0 {
		if wait > shortestCodeLife {
			r.note("waited %s for a code that this run had not used", wait.Round(time.Second))
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	code, err := totp.GenerateCodeCustom(key, from, options)
	r.secrets.Add(code)
	return code, err
}

// claimCode returns the start of the first period whose code is unused and will last.
func (r *Runner) claimCode(key string, period time.Duration) time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	seconds := int64(period.Seconds())
	r.codePeriods[key] = max(time.Now().Add(min(shortestCodeLife, period/2)).Unix()/seconds, r.codePeriods[key]+1)
	return time.Unix(r.codePeriods[key]*seconds, 0)
}
