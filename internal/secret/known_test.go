package secret

import "testing"

func TestASecretIsKnownAsAPageWithNoCharsetSendsIt(t *testing.T) {
	var s Set
	s.Add("Käse brot/77", "żubr€-2024x")
	for sent, want := range map[string]string{
		"u=K%E4se+brot%2F77&p=": "u=" + Mask + "&p=", "u=%26%23380%3Bubr%80-2024x": "u=" + Mask, "u=K%F6se+brot%2F77": "u=K%F6se+brot%2F77",
	} {
		if got := s.MaskKnown(sent); got != want {
			t.Errorf("%s: got %s", sent, got)
		}
	}
}
