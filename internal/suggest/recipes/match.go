package recipes

import (
	"cmp"
	"slices"
)

// Matches returns the recipes one of whose phrases the request says in full, best first.
func (q *Request) Matches() []Match {
	var matches []Match
	for _, recipe := range q.book.Recipes {
		if m, found := q.match(recipe, false); found {
			matches = append(matches, m)
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.score, a.score) })
	return matches
}

// What a match gains and loses.
const (
	wordGain      = 1.0
	cueGain       = 0.6
	ownGain       = 2.0
	toleratedCost = 0.1
	endingCost    = 0.3
	entityCost    = 1.0
	missingCost   = 2.0
	doubtCost     = 3.0
	openCost      = 4.0
	unmetCost     = 8.0
)

// maxTrials bounds the ways of filling one recipe that are tried.
const maxTrials = 2000

// search tries each way of laying one recipe's phrases over a request.
type search struct {
	*Request
	recipe *Recipe
	// loose lets words and slots go unfound.
	loose     bool
	tolerated span
	options   []offer
	phrase    phrase
	// ordered is how many of the phrase's elements were written. The rest are slots that may be anywhere.
	ordered int
	laid    []value
	trials  int
	best    *Match
}

func (q *Request) match(recipe *Recipe, loose bool) (Match, bool) {
	s := search{Request: q, recipe: recipe, loose: loose}
	for _, written := range recipe.phrases {
		if !loose && !q.saysWords(written) || !q.place.within(recipe.within) && !q.Says(recipe.Field, "commit", "branch") {
			continue
		}
		if s.phrase == nil {
			s.tolerated, s.options = q.said(recipe.shaped().vocabulary...), q.offersFor(recipe)
		}
		s.phrase, s.ordered = slices.Clip(written), len(written)
		for _, slot := range recipe.Slots() {
			if !slot.Optional && !written.has(slot.Name) {
				s.phrase = append(s.phrase, element{slot: slot.Name})
			}
		}
		s.laid, s.trials = make([]value, len(s.phrase)), 0
		s.lay(0, 0)
	}
	if s.best == nil {
		return Match{Recipe: recipe, Missing: 1}, false
	}
	for _, slot := range s.best.Open {
		if len(q.Choices(slot)) == 0 {
			s.best.Unmet = append(s.best.Unmet, "<"+slot+">")
		}
	}
	return *s.best, true
}

func (q *Request) saysWords(p phrase) bool {
	for _, e := range p {
		if e.slot == "" && !e.glue && !slices.ContainsFunc(e.words, func(word string) bool { return len(q.senses[word]) > 0 }) {
			return false
		}
	}
	return true
}

// choices are the values of a slot, or the places where a word is said.
func (q *Request) choices(e element) []value {
	if e.format != "" {
		return slices.DeleteFunc(slices.Clone(q.valuesOf(e.slot)), func(v value) bool {
			return formatOf(v.texts[0]) != e.format && !hasExtension(v.texts[0], e.format)
		})
	}
	if e.slot != "" {
		return q.valuesOf(e.slot)
	}
	var values []value
	for _, word := range e.words {
		for _, where := range q.senses[word] {
			values = append(values, value{span: where, texts: e.words, score: wordGain + 0.2*float64(where.size()-1)})
		}
	}
	return values
}

func (s *search) lay(i int, used span) {
	if s.trials > maxTrials {
		return
	}
	if i == len(s.phrase) {
		s.trials++
		s.judge(used)
		return
	}
	e := s.phrase[i]
	if !e.glue {
		for _, v := range s.choices(e) {
			if v.span&used&^s.compounds == 0 && (e.slot == "" || v.span&used == 0 && s.inOrder(i, v)) {
				s.laid[i] = v
				s.lay(i+1, used|v.span)
			}
		}
	}
	if e.glue || s.loose {
		s.laid[i] = value{}
		s.lay(i+1, used)
	}
}

// inOrder holds written slots to their written order, and slots of one type to the order of their numbers.
func (s *search) inOrder(i int, v value) bool {
	for j, e := range s.phrase[:i] {
		if e.slot != "" && (i < s.ordered || baseName(e.slot) == baseName(s.phrase[i].slot) && j >= s.ordered) &&
			v.span != 0 && s.laid[j].span.last() > v.span.first() {
			return false
		}
	}
	return true
}

// cued reports whether element i stands next to a neighbour that the phrase gives it.
func (s *search) cued(i int) (before, after bool) {
	if i >= s.ordered {
		return false, false
	}
	where := s.laid[i].span
	if i > 0 {
		if previous := s.phrase[i-1]; previous.glue {
			before = where != 0 && s.follows(where.first(), previous.words...)
		} else {
			before = s.adjoins(s.laid[i-1].span, where)
		}
	}
	if i+1 < s.ordered && where != 0 {
		if next := s.phrase[i+1]; next.glue {
			after = s.precedes(where.last(), next.words...)
		} else {
			after = s.laid[i+1].span.first() == where.last()+1
		}
	}
	return before, after
}

func (s *search) judge(used span) {
	m := Match{Recipe: s.recipe, Filling: Filling{Values: map[string][]string{}}}
	for i, e := range s.phrase {
		v := s.laid[i]
		before, after := s.cued(i)
		needsCue := v.weak && !isPath(e.slot) && i < s.ordered || v.weak && isFree(e.slot) || v.weak && (e.slot == "out" || e.slot == "dest" || baseName(e.slot) == "name")
		if needsCue && !before && !after || i > 0 && i < s.ordered && !e.glue && s.phrase[i-1].tight && s.laid[i-1].texts != nil && !before {
			return
		}
		switch m.score += v.score; {
		case e.glue:
		case v.texts == nil && e.slot == "":
			m.Missing++
		case v.texts == nil:
			m.Open = append(m.Open, e.slot)
		case e.slot != "":
			m.Values[e.slot] = v.texts
		default:
			m.said++
		}
		if before {
			m.score += cueGain
		}
	}
	s.account(&m, s.takeOffers(&m, used))
	s.settleOutput(&m)
	if !s.suitsOutput(m) {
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

func isFree(slot string) bool {
	t, _ := typeOf(slot)
	return slot != "" && t.free
}

// account sorts the words that are left into those that the recipe tolerates, those in doubt and those unmet.
func (s *search) account(m *Match, used span) {
	for i, t := range s.tokens {
		switch {
		case used.has(i):
		case s.tolerated.has(i) && s.entities.has(i):
			m.score -= entityCost
		case s.fillers.has(i) && !s.entities.has(i):
		case s.tolerated.has(i):
			m.score -= toleratedCost
		case s.firm.has(i) || s.entities.has(i):
			m.Unmet = append(m.Unmet, t.text)
		default:
			m.Doubtful, m.strays = append(m.Doubtful, t.text), m.strays || s.known.has(i)
		}
	}
	m.score -= unmetCost*float64(len(m.Unmet)) + doubtCost*float64(len(m.Doubtful)) + missingCost*float64(m.Missing) + openCost*float64(len(m.Open))
	if s.recipe.Own {
		m.score += ownGain
	}
}

// settleOutput decides whether a result is printed, saved or written back to its file.
func (s *search) settleOutput(m *Match) {
	endings := s.recipe.shaped().endings
	for _, p := range slices.Concat(s.recipe.shaped().parts, endings) {
		// A phrase may itself give the slot of a part, as "convert <csv> to <out>" does.
		for slot := range m.Values {
			if p.phrases[0].has(slot) && s.phrase[:s.ordered].has(slot) && !slices.Contains(m.Parts, p.name) && !s.recipe.hasSlot(slot) {
				m.Parts = append(m.Parts, p.name)
			}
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
