package match

import "testing"

func TestEveryFeatureHasAWeightOfAtMostOne(t *testing.T) {
	weights := ReadModel(fitted)
	for _, name := range featureNames[1:] {
		if weights[name] <= 0 || weights[name] > 1 {
			t.Errorf("%q weighs %v", name, weights[name])
		}
	}
	if len(weights) != len(featureNames[1:])+len([]string{Floor, Margin}) {
		t.Errorf("weights.txt has %d lines for %d features", len(weights), len(featureNames[1:]))
	}
}
