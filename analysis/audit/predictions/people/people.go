// Package people recognises columns that identify people. Such a column is never
// a set of groups or periods, however many rows each person has, because its values
// would be printed. It is known by its name, or by its values unless its name says
// that they are something else.
package people

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

// Refusal says that a column cannot have a role, such as "groups".
func Refusal(column, role string) error {
	return fmt.Errorf("column %q seems to identify people, whom a report never names, so it cannot be the %s; "+
		"give it to --cluster instead or, if it holds something else, rename it for that, as in site or category", column, role)
}

// pattern compiles on first use, which most commands never make.
func pattern(expr string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
	return func(text string) bool { return compiled().MatchString(text) }
}

const identifierWord = `(id|identifier|no|nr|nbr|num|number|key|code|uuid|guid|hash)`

// Patterns for the words of a column's name.
var (
	// patientNames are the names of an identifier of patients, the plainest first.
	patientNames = []func(string) bool{
		pattern(`\b(patient|pat|pt|person|member|subject|u?subj|participant|client|enrollee|beneficiary|bene) ?` + identifierWord + `$`),
		pattern(`\b(pat(ient)?)?(mrn|ssn|e?mpi|seqn|pid)( ?` + identifierWord + `)?$`),
		pattern(`\b(med(ical)? ?rec(ord)?|nhs|chi|social ?security|national) ?` + identifierWord + `$|\bhosp(ital)? ?(no|num|number)$`),
		pattern(`^(patient|person|subject|participant|record ?id|id)$`),
	}
	otherPersonalName = pattern(`\b(full|first|last|given|family|middle|maiden|sur|fore|user|patient|pat|pt|person|member|subject|participant) ?names?$` +
		`|\b(encounter|enc|account|accession|record|csn|hadm|passport|insurance|policy) ?(id|no|num|number)$` +
		`|^((patient|pat|pt|home|contact) ?)?(name|csn|e ?mail( ?address)?|(tele)?phone( ?(no|number))?|(street ?)?address|dob|date ?of ?birth|birth ?date)$`)
	// thingName says that a column holds places or kinds, which may have long codes or be named after someone.
	thingName = pattern(`\b(site|hospital|hosp|facility|ward|unit|clinic|cent(er|re)|department|dept|service|specialty|practice|trust|campus|location|` +
		`org|organi[sz]ation|institution|school|` +
		`region|state|county|city|country|district|area|zip|zipcode|postcode|fips|ccn|race|ethnicity|language|religion|payer|payor|insurer|plan|` +
		`diagnosis|dx|icd\d*|drg|cpt|snomed|procedure|drug|device|model|version|category|class|type|group|cohort|arm|` +
		`period|year|quarter|month|week|date|wave|cycle)(s|id|name|code)?\b`)
	// A "hospital id" or "unit number" is a patient's in many record systems.
	doubtfulName = pattern(`\b(hosp(ital)?|unit|clinic) ?` + identifierWord + `$`)
)

// PatientColumn finds the column whose name most plainly identifies patients, or −1.
func PatientColumn(names []string) int {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = cell.Words(name)
	}
	for _, fits := range patientNames {
		if at := slices.IndexFunc(words, fits); at >= 0 {
			return at
		}
	}
	return -1
}

// InName reports whether the name of a column says that it holds people.
func InName(column string) bool {
	return PatientColumn([]string{column}) >= 0 || otherPersonalName(cell.Words(column))
}

// Patterns for values.
var (
	// personal is an e-mail address or a social security number, in any column.
	personal = pattern(`[^\s@]@[^\s@]+\.\pL{2,}|\b\d{3}-\d\d-\d{4}\b`)
	// longCode is a record number, a telephone number or a hash; shortCode is one if there are many.
	longCode   = pattern(`(?i)^[\pL#_ -]*\d{6,}[\pL\d_-]*$|^[+(]?\d{3}[\d ()-]{7,}\d$|^[\da-f-]{16,}$|^(p[_ -]?0?\d\d|(pt|pat|patient|subj|subject|mrn|id)[#_ -]*)\d+$`)
	shortCode  = pattern(`^[\pL#_ -]*\d{4,}\pL?$|^[\da-f]{8,}$`)
	yearOrSpan = pattern(`^\D*(19|20)\d\d$|^\d*0 ?- ?\d*[09]$`)
	titledName = pattern(`^(?i:mr|mrs|ms|miss|dr|prof)\.? \pL|^(\p{Lu}\. ?)+\p{Lu}\pL{2,}$|^\p{Lu}\pL{2,}, \p{Lu}\.?$|\pL\^\pL`)
	fullName   = pattern(`^\p{Lu}[\pL'’-]+,?( \p{Lu}[\pL'’.-]*){1,2}$`)
	placeWord  = pattern(`\b(st|saint|san|santa|mount|fort|lake|new|north|south|east|west|central|general|royal|memorial|regional|community|` +
		`university|medical|medicine|surgery|care|health|infirmary|house|hall|wing|park|street|road|valley|disease|failure|cancer)\b`)
)

// IsPersonal reports whether a value identifies someone, whatever its column.
func IsPersonal(value string) bool { return personal(value) }

// givenNames are common in several languages, and are rarely anything else.
var givenNames = strings.Fields(`
	aaron adam ahmed aisha alan albert alejandro alex alexander ali alice amanda amir amy ana andrea andreas andrew angela ann anna anne anthony
	antonio arthur ashley barbara ben benjamin betty bob brenda brian bruce carl carlos carmen carol catherine charles chloe chris christine
	christopher claire cynthia dan daniel david deborah dennis diana diane diego donald donna dorothy douglas edward elena elizabeth emily emma eric
	eva eve fatima francesco francisco frank gary george giovanni giuseppe grace gregory hannah hans harry hassan heather helen henry hiroshi ian
	ibrahim isabel ivan jack jacob james jan jane janet jason jean jeffrey jennifer jessica joan joao joe john jonathan jorge jose josé joseph joshua
	juan judith julia julie karen karl kate katherine kathleen kenneth kevin kimberly larry laura lauren li linda lisa liam lucas lucy luis manuel
	marco margaret maria maría marie mark martha martin mary matthew mehmet mei melissa michael michelle miguel mike mohamed mohammed muhammad nancy
	nicholas nicole noah olga oliver olivia omar pamela patricia patrick paul pedro peter pierre priya rachel raj rahul raymond rebecca richard
	robert ronald rosa ruth ryan sam samuel sandra sara sarah scott sharon sofia sophia sophie stephanie stephen steven susan thomas timothy tom
	walter wei william yuki yusuf`)

// manyPeople is the number of values from which a weaker likeness is enough.
const manyPeople = 15

// InValues reports whether the values that would be printed look like
// identifiers, names or e-mail addresses.
func InValues(column string, values []string) bool {
	shown := len(values)
	var addresses, long, short, named, nameShaped int
	for _, v := range values {
		words := cell.Words(v)
		switch {
		case personal(v):
			addresses++
		case yearOrSpan(v) && !longCode(v), placeWord(words), thingName(words):
		case longCode(v):
			long++
		case shortCode(v):
			short++
		case titledName(v), slices.ContainsFunc(strings.Fields(words), func(w string) bool { return slices.Contains(givenNames, w) }):
			named++
		case fullName(v):
			nameShaped++
		}
	}
	most := func(n int) bool { return 2*n > shown }
	switch name := cell.Words(column); {
	case most(addresses):
		return true
	case doubtfulName(name):
		return most(long) && long > 2*manyPeople
	case thingName(name):
		return false
	}
	return most(long) || named >= min(2, shown) && 3*named >= shown && shown > 0 ||
		shown >= manyPeople && (most(long+short) || 5*(named+nameShaped) >= 4*shown)
}
