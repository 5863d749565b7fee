package browser

import (
	"maps"
	"slices"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp/device"

	"github.com/plainstep/plainstep/internal/devtools"
)

func devices() map[string]device.Info {
	return map[string]device.Info{
		"desktop":           {Width: 1280, Height: 720, Scale: 1},
		"phone":             device.IPhone15.Device(),
		"mobile":            device.IPhone15.Device(),
		"tablet":            device.IPadPro11.Device(),
		"iphone":            device.IPhone15.Device(),
		"iphone se":         device.IPhoneSE.Device(),
		"iphone 12":         device.IPhone12.Device(),
		"iphone 13":         device.IPhone13.Device(),
		"iphone 14":         device.IPhone14.Device(),
		"iphone 15":         device.IPhone15.Device(),
		"iphone 15 pro max": device.IPhone15ProMax.Device(),
		"ipad":              device.IPadgen7.Device(),
		"ipad mini":         device.IPadMini.Device(),
		"ipad pro":          device.IPadPro11.Device(),
		"android":           device.Pixel5.Device(),
		"pixel 5":           device.Pixel5.Device(),
		"galaxy s9":         device.GalaxyS9.Device(),
	}
}

// DeviceNames lists the devices that a context can imitate.
func DeviceNames() []string { return slices.Sorted(maps.Keys(devices())) }

// screen returns the device to imitate, with the viewport that the options ask for.
func (o ContextOptions) screen() device.Info {
	known := devices()
	screen, found := known[o.Device]
	if !found {
		screen = known["desktop"]
	}
	if o.Width > 0 && o.Height > 0 {
		screen.Width, screen.Height = int64(o.Width), int64(o.Height)
	}
	return screen
}

// setScreen gives a tab the device's size. Unless it is drawn in full, only a corner of it is: layout and hit tests stay the same.
func (c *Context) setScreen(s *devtools.Session, inFull bool) devtools.Reply[noReply] {
	const corner = 8
	// A phone's page is laid out by what its viewport shows.
	if !inFull && !c.options.screen().Mobile && !c.browser.headed {
		return c.setScreenShowing(s, &page.Viewport{Width: corner, Height: corner, Scale: 1})
	}
	return c.setScreenShowing(s, nil)
}

// setScreenShowing has a part of the document drawn in place of the window, unless that is nil.
func (c *Context) setScreenShowing(s *devtools.Session, part *page.Viewport) devtools.Reply[noReply] {
	screen := c.options.screen()
	height := screen.Height
	// The width decides the layout. With the window's own height, no part of the page is out of a person's reach.
	if c.options.Recorded && c.browser.headed {
		height = 0
	}
	return devtools.Send(s, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: screen.Width, Height: height, ScreenWidth: screen.Width, ScreenHeight: screen.Height,
		DeviceScaleFactor: screen.Scale, Mobile: screen.Mobile, Viewport: part,
	})
}

// draw has all of the tab drawn, or only a corner again. It needs the context's lock.
func (t *Tab) draw(inFull bool) {
	if t.drawnInFull != inFull {
		t.drawnInFull = inFull
		t.context.setScreen(t.session, inFull)
	}
}

// emulate makes a tab, or a frame in a process of its own, take on the context's device, language and time zone.
func (c *Context) emulate(s *devtools.Session, isTab bool) []devtools.Reply[noReply] {
	screen := c.options.screen()
	var sent []devtools.Reply[noReply]
	if isTab {
		sent = append(sent, c.setScreen(s, false), devtools.Send(s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}))
	}
	if screen.Touch {
		sent = append(sent, devtools.Send(s, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true}))
	}
	if screen.UserAgent != "" || c.options.Locale != "" {
		sent = append(sent, devtools.Send(s, emulation.SetUserAgentOverride,
			emulation.SetUserAgentOverrideParams{UserAgent: screen.UserAgent, AcceptLanguage: c.options.Locale}))
	}
	if c.options.Locale != "" {
		sent = append(sent, devtools.Send(s, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: c.options.Locale}))
	}
	if c.options.Timezone != "" {
		sent = append(sent, devtools.Send(s, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: c.options.Timezone}))
	}
	return sent
}
