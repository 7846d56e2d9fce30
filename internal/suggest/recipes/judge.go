package recipes

import (
	"slices"
	"strings"
)

func (s *search) judge(used span) {
	m := Match{Recipe: s.recipe, Filling: Filling{Values: map[string][]string{}}}
	implied := false // the word "file", by a pattern such as *.log
	for i, e := range s.phrase {
		v := s.laid[i]
		before, after := s.cued(i)
		needsCue := v.weak && needsCue(e.slot, i < s.ordered)
		if needsCue && !before && !after || i > 0 && i < s.ordered && !e.glue && s.phrase[i-1].tight && s.laid[i-1].texts != nil && !before {
			return
		}
		if e.tight && i == s.ordered-1 && i > 0 && s.phrase[i-1].slot != "" && v.texts != nil && !before {
			return
		}
		switch m.score += v.score; {
		case e.glue:
		case v.texts == nil && e.slot == "":
			m.Missing++
		case v.texts == nil:
			m.Open = append(m.Open, e.slot)
		case e.slot != "":
			m.Values[e.slot], m.guessed = v.texts, m.guessed || v.weak && v.score < 0 && isFree(e.slot) || v.weak && v.score < 0.25 && isFree(e.slot) && (!before || !after && s.clauseFrom(v.span.last()).size() > 1 && !s.precedes(v.span.last(), "in") || s.namesPathAt(v.span.first()))
		default:
			implied = implied || v.span == 0
		}
		if before {
			m.score += cueGain
		}
	}
	s.account(&m, s.takeOffers(&m, used))
	s.settleOutput(&m)
	if !s.suitsOutput(m) || implied && m.Values["globs"] == nil {
		return
	}
	if s.best != nil && m.score <= s.best.score {
		return
	}
	if m.Open == nil {
		var err error
		if m.Command, err = s.recipe.Render(s.place, m.Filling); err != nil {
			return
		}
	}
	s.best = &m
}

// needsCue reports whether a weak value can fill a slot only beside the words that a phrase puts there.
func needsCue(slot string, written bool) bool {
	switch baseName(slot) {
	case "out", "outs", "dest", "dests", "name", "names":
		return true
	case "num":
		return false
	}
	return isFree(slot) || written && !isPath(slot)
}

func (q *Request) ordinal(i int) bool {
	return slices.ContainsFunc(q.valuesOf("nth"), func(v value) bool { return v.span.has(i) })
}

// qualifies reports whether a word that no recipe accounts for is likely to narrow the request: other recipes use it,
// or it stands where an adjective does, as in "the blurry photos" and "files that are minified".
func (q *Request) qualifies(i int) bool {
	beforeKind := slices.ContainsFunc(q.valuesOf("glob"), func(v value) bool { return v.span.has(i + 1) })
	beforeNoun := (beforeKind || q.precedes(i, "folder", "line", "row", "commit", "branch") || q.precedes(i, "file") && q.plural(i+1)) && !q.tokens[i].pause
	return q.known.has(i) || i > 0 && isCapitalised(q.tokens[i].text) || beforeNoun || q.follows(i, "being", "that", "with", "by")
}

// hintsAtOther reports whether a word is part of the name of something here that the match does not use.
func (q *Request) hintsAtOther(word string, used span) bool {
	holds := func(name string) bool { return slices.Contains(nameWords(name), word) }
	return !slices.ContainsFunc(q.words(used), holds) && slices.ContainsFunc(q.place.tree(), func(e entry) bool {
		return strings.Contains(strings.ToLower(e.path), word) && holds(e.path)
	})
}

func isFree(slot string) bool {
	t, _ := typeOf(slot)
	return slot != "" && t.free
}

// account sorts the words that are left into those that the recipe tolerates, those in doubt and those unmet.
func (s *search) account(m *Match, used span) {
	var aside []string
	if opening := s.said("asks"); s.recipe.kind == runs && opening.has(0) && !s.recipe.Own && !s.Says("howto") {
		m.Unmet = s.words(at(0)) // A request to be shown something changes nothing.
	}
	for i, t := range s.tokens {
		switch {
		case used.has(i), !s.firm.has(i) && !isDigits(t.text) && slices.Contains(s.words(used&s.entities), t.text) && s.said("except", "not")&^used&^s.tolerated == 0:
		case s.counted().has(i) && !s.asides.has(i):
			m.Unmet = append(m.Unmet, t.text)
		case s.tolerated.has(i) && s.entities.has(i):
			m.score -= entityCost
		case s.fillers.has(i) && !s.entities.has(i):
		case s.tolerated.has(i):
			m.score -= toleratedCost
		case s.asides.has(i) && !s.namesPathAt(i):
			aside = append(aside, t.text)
			m.score -= asideCost
		case s.firm.has(i) || s.entities.has(i) || s.ordinal(i):
			m.Unmet = append(m.Unmet, t.text)
		default:
			m.Doubtful, m.strays = append(m.Doubtful, t.text), m.strays || s.qualifies(i) || m.Open == nil && s.hintsAtOther(t.stem, used)
		}
	}
	if m.unsure = len(m.Doubtful); aside != nil {
		m.Doubtful = append(m.Doubtful, strings.Join(aside, " "))
	}
	m.score -= unmetCost*float64(len(m.Unmet)) + doubtCost*float64(len(m.Doubtful)) + missingCost*float64(m.Missing) + openCost*float64(len(m.Open))
	if s.recipe.Own {
		m.score += ownGain
	}
}

// settleOutput decides whether a result is printed, saved or written back to its file.
func (s *search) settleOutput(m *Match) {
	shape := s.recipe.shaped()
	for _, e := range s.phrase[:s.ordered] {
		// A phrase may itself give the slot of a part, as "convert <csv> to <out>" does.
		if e.slot != "" && m.Values[e.slot] != nil && !s.recipe.hasSlot(e.slot) {
			m.Parts = append(m.Parts, shape.partWith(e.slot).name)
		}
	}
	rewrites := s.recipe.kind == edits && !s.Says("print", "original", restraint) || slices.Contains(m.Parts, backUp)
	if slices.Contains(m.Parts, saveAs) {
		m.Parts = slices.DeleteFunc(m.Parts, func(name string) bool { return name == inPlace })
	} else if rewrites && !slices.Contains(m.Parts, inPlace) {
		m.Parts = append(m.Parts, inPlace)
	}
}

// suitsOutput refuses to write text to a file that is named as a zip, say, or CSV to one named as JSON.
func (s *search) suitsOutput(m Match) bool {
	if m.Values["out"] == nil {
		return true
	}
	format := formatOf(m.Values["out"][0])
	for slot, values := range m.Values {
		if slot != "out" && isPath(slot) && formatOf(values[0]) == format {
			return true
		}
	}
	anyText := format == "" || (format == "csv" || format == "json") && s.data == nil
	return anyText || slices.Contains(s.recipe.shaped().vocabulary, format) || s.recipe.Own
}
