package check_test

import (
	"testing"

	"github.com/driftpress/driftpress/site"
	"github.com/driftpress/driftpress/site/check"
)

func TestDiff(t *testing.T) {
	before, after := render(t, run(40)), render(t, run(30))
	diff := func(before, after map[string][]byte, name string) *check.Report {
		f := write(t, before)
		r, err := check.Diff(f.open(name), write(t, after).open(name))
		f.must(err)
		return r
	}
	for _, name := range []string{".", site.OfflineFile, site.ResultsFile} {
		expect(t, diff(before, before, name), false, "^No differences")
		expect(t, diff(before, after, name), true,
			`^Parameters \(1\)\n  param.least: 40 → 30 \(Least weight\)`,
			`“were heavy, at 141.26 g” no longer holds \(heavy\)`,
			`index.html: The mean is \[151.3 → 141.3\] g\.`,
			`values in Table 2\. Shares of 1,187 apples\. They are 95% sure\. From \[40 → 30\] g`,
			`mean: 151.3 → 141.3 \(Mean weight\)`,
			`share.a: 0.314004 → 0.314003 `,
			`Claims flipped: 1\.`)
	}
	expect(t, diff(after, before, "."), true, "now holds")

	alone := func(files map[string][]byte) map[string][]byte {
		return map[string][]byte{site.ResultsFile: files[site.ResultsFile]}
	}
	expect(t, diff(alone(before), alone(after), site.ResultsFile), true, `Values changed: 3\. Name a site folder`)
}
