package manuscript

import (
	"slices"
	"strings"
	"testing"
)

func TestTypedNumbers(t *testing.T) {
	for want := range strings.Lines(string(read(t, "testdata/typed.txt"))) {
		if strings.HasPrefix(want, "#") {
			continue
		}
		want = strings.ReplaceAll(want, "■", Opaque)
		got := strings.NewReplacer("«", "", "»", "").Replace(want)
		for _, typed := range slices.Backward(TypedNumbers(got, nil)) {
			got = got[:typed.Offset] + "«" + typed.Text + "»" + got[typed.Offset+len(typed.Text):]
		}
		if got != want {
			t.Errorf("\n got %swant %s", got, want)
		}
	}
}

func TestTypedNumbersAllowsOnlyWholeLiterals(t *testing.T) {
	got := TypedNumbers("95% but not 195%", []string{"95%"})
	if want := []Typed{{12, "195%"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
