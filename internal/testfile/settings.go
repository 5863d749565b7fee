package testfile

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Time zones must be known on machines that have no database of them.

	"golang.org/x/text/language"
)

// SettingKeys returns the keys that Settings.Set takes.
func SettingKeys() []string {
	return []string{"url", "tags", "viewport", "device", "locale", "timezone", "timeout"}
}

// Set takes one field, whose key is one of SettingKeys. Devices lists the known devices; nil allows any.
func (s *Settings) Set(f Field, devices []string) error {
	if f.Key == "tags" {
		tags, err := f.List()
		s.Tags = tags
		return err
	}
	text, err := f.Text()
	if err != nil {
		return err
	}
	switch f.Key {
	case "url":
		s.URL, err = ParseURL(text)
	case "viewport":
		s.Viewport, err = parseViewport(text)
	case "timeout":
		s.Timeout, err = ParseTimeout(text)
	case "device":
		s.Device = strings.ToLower(text)
		if devices != nil && !slices.Contains(devices, s.Device) {
			err = fmt.Errorf("%q is not a known device; the devices are %s", text, strings.Join(devices, ", "))
		}
	case "locale":
		tag, cause := language.Parse(text)
		if s.Locale = tag.String(); cause != nil {
			err = fmt.Errorf("%q is not a locale, such as en-GB or de", text)
		}
	case "timezone":
		s.Timezone = text
		if _, cause := time.LoadLocation(text); cause != nil || text == "Local" {
			err = fmt.Errorf("%q is not a time zone, such as Europe/Lisbon or UTC", text)
		}
	}
	return err
}

var localHost = regexp.MustCompile(`^(localhost|127\.0\.0\.1)(:\d+)?(/|$)`)

// ParseURL checks a base URL. One on this machine may leave out "http://".
func ParseURL(text string) (string, error) {
	if localHost.MatchString(text) {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "file" && (u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "") {
		return "", fmt.Errorf("%q is not an address such as http://localhost:3000", text)
	}
	return text, nil
}

// ParseTimeout reads a length of time that has its unit, and is more than zero.
func ParseTimeout(text string) (time.Duration, error) {
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%q is not a length of time, such as 1500ms or 5s", text)
	}
	return d, nil
}

var viewportText = regexp.MustCompile(`^([1-9]\d{1,3}) *[xX×] *([1-9]\d{1,3})$`)

func parseViewport(text string) (Viewport, error) {
	found := viewportText.FindStringSubmatch(text)
	if found == nil {
		return Viewport{}, fmt.Errorf("%q is not a size such as 1280x720, with each side from 10 to 9999", text)
	}
	width, _ := strconv.Atoi(found[1])
	height, _ := strconv.Atoi(found[2])
	return Viewport{Width: width, Height: height}, nil
}
