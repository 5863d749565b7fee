package browser

// The versions of Chromium in which the protocol changed under us.
const (
	// An older one does not tell when a navigation starts, so a check could pass on the page that is being left.
	oldestVersion = 134
	// navigateTellsDownloadSince is when the answer to Page.navigate got isDownload.
	navigateTellsDownloadSince = 140
	// networkRulesSince is the first version that surely has the two commands that replace Network.emulateNetworkConditions.
	networkRulesSince = 143
	// markupShowsRootsSince is the first version that is known to put shadow roots into an element's markup.
	markupShowsRootsSince = 143
)
