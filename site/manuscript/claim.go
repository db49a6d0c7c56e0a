package manuscript

import (
	"fmt"
	"strings"

	"github.com/driftpress/driftpress/site/internal/problem"
	"github.com/driftpress/driftpress/site/internal/quote"
)

// A claimMention is a claim in the current block, and its offset in the file.
type claimMention struct {
	Mention
	holds  bool
	offset int
	// pattern is the key as typed, with its variables.
	pattern string
}

// claim writes [words]{claim=KEY}, or {claim=!KEY} for a boolean that is
// false. The words may hold values, which are links, so the link to
// the claim's test is a mark that follows them.
func (w writer) claim(n *spanNode, id string, claim setting) {
	if w.hopeless(claim.pos) {
		w.children(n)
		return
	}
	pattern, negated := strings.CutPrefix(claim.value, "!")
	key, err := w.bindings.Key(pattern)
	holds := false
	if err == nil {
		holds, err = quote.Upholds(w.Ledger, key, negated)
	}
	if err == nil && w.inLink {
		err = nestedLink("claim")
	}
	if err != nil {
		w.fail(claim.pos, "%v", err)
		w.children(n)
		return
	}
	class, mark, verdict, exported := "claim", "✓", "This claim holds: see its test", ""
	if !holds {
		class, mark, verdict = "claim claim-false", "✗", "This claim does not hold: see its test"
		exported = ` **\[this claim does not hold\]**`
	}
	href := w.root + quote.SourceLink(w.Ledger.Values[key].Source)
	expects := ""
	if negated {
		expects = "false"
	}
	w.open("span", "id", id, "class", n.attributes.class(class), "data-claim", key, "data-expects", expects)
	at := w.whole(func() { w.children(n) })
	w.open("a", "class", "claim-mark", "href", href, "aria-label", verdict)
	w.markup(mark+"</a></span>", exported)
	w.claims = append(w.claims, claimMention{Mention{key, at.Start, at.End, negated}, holds, w.at(n.Pos()), pattern})
}

// judge records a claim once its sentence is known.
func (b *build) judge(claim claimMention, words, sentence string) {
	b.page.Claims = append(b.page.Claims, Claim{claim.Key, words, claim.holds})
	if claim.holds {
		return
	}
	typed, opposite, condition := claim.pattern, "!"+claim.pattern, "when"
	key, state := claim.Key, "false"
	if claim.Negated {
		typed, opposite, condition, key = opposite, typed, "unless", "!"+key
	}
	advice := fmt.Sprintf("Say what is so and change the mark to {claim=%s}, or delete the words with their mark", opposite)
	if claim.pattern != claim.Key { // other repeats of the sentence may be right
		advice = fmt.Sprintf("Put it in a block ::: {%s=%s}, or delete the words with their mark", condition, claim.pattern)
	}
	if reason, undefined := b.Ledger.Values[claim.Key].Value.Reason(); undefined {
		state, advice = "undefined ("+reason+")", fmt.Sprintf("Nothing can be claimed of it: delete the words with their mark {claim=%s}", typed)
	}
	message := fmt.Sprintf("the claim %s is %s: “%s”", key, state, sentence)
	if !b.Draft {
		b.Fail(claim.offset, "%s %s", message, advice)
	} else if len(b.page.Warnings) < problem.Most {
		b.page.Warnings = append(b.page.Warnings, b.Problem(claim.offset, message))
	}
}
