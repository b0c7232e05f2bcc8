package unit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/sheet"
	"glassbox/internal/feature/assessment"
	"glassbox/internal/feature/research"
	"glassbox/internal/server"
)

// longestCell is in characters, each of which may take two of the 32,767 units that Excel allows a cell.
const longestCell = 16_000

func (s service) getSheet(c *server.Call) (server.File, error) {
	results, err := s.getResults(c)
	if err != nil {
		return server.File{}, err
	}
	rows := [][]string{headings(results.Columns)}
	for _, l := range results.Learners {
		row := []string{l.Label, l.Seat}
		for i, cell := range l.Cells {
			kind := results.Columns[i].Kind
			if row = append(row, cell.words(kind)); kind == kindLesson {
				row = append(row, strconv.Itoa(cell.Tries), strconv.Itoa(cell.Hints))
			}
			written, err := s.written(c, cell)
			if err != nil {
				return server.File{}, err
			}
			if row = append(row, clip(strings.Join(written, "\n"))); kind == kindLesson {
				row = append(row, strconv.Itoa(cell.Guesses), strconv.Itoa(cell.GuessesRight))
			}
		}
		accuracy := ""
		if l.Guesses > 0 {
			accuracy = fmt.Sprint(math.Round(100 * float64(l.GuessesRight) / float64(l.Guesses)))
		}
		rows = append(rows, slices.Concat(row, []string{strconv.Itoa(l.Guesses), accuracy}, checkCells(l.Check), []string{l.Mark}))
	}
	c.NameFile("attachment", "results.csv")
	return server.Text("text/csv", sheet.CSV(rows)), nil
}

// headings are all different, since a gradebook matches columns by name.
func headings(columns []ResultColumn) []string {
	row, names := []string{"label", "seat"}, []string{}
	for _, column := range columns {
		title := fmt.Sprintf("%.80s", strings.Join(strings.Fields(column.Title), " "))
		name := title
		for n := 2; slices.Contains(names, name); n++ {
			name = fmt.Sprintf("%s (%d)", title, n)
		}
		if names = append(names, name); column.Kind == kindLesson {
			row = append(row, name+": state", name+": tries", name+": hints", name+": written answers", name+": first guesses", name+": first guesses right")
		} else {
			row = append(row, name+": step", name+": written answers")
		}
	}
	return append(row, "first guesses", "first-guess accuracy (%)",
		"check before", "check after", "check out of", "lessons done at check before", "lessons done at check after", "mark")
}

func checkCells(scores assessment.CheckScores) []string {
	cells := make([]string, 5)
	for i, score := range []*assessment.CheckScore{scores.Before, scores.After} {
		if score != nil {
			cells[i], cells[2], cells[3+i] = strconv.Itoa(score.Right), strconv.Itoa(score.Of), strconv.Itoa(score.LessonsDone)
		}
	}
	return cells
}

func (s service) written(c *server.Call, cell ResultCell) (all []string, _ error) {
	for _, id := range cell.sessions {
		texts, err := s.lessons.Written(c.Context(), id)
		if err != nil {
			return nil, err
		}
		all = append(all, texts...)
	}
	if cell.RecordID == "" {
		return all, nil
	}
	r, err := s.records.Get(c.Context(), research.ActorOf(c.Visitor), cell.RecordID)
	if fault.Is(err, fault.NotFound) {
		return nil, nil // it was deleted meanwhile
	}
	for _, answer := range [][2]string{
		{"Question", r.Worksheet.Intent}, {"Boundary", r.Worksheet.Boundary}, {"New plan", r.Worksheet.RevisedPlan}, {"AI helped with", r.Reflection.Help},
		{"Checked", r.Reflection.Verify}, {"Still theirs", r.Reflection.Responsibility}, {"Next time", r.Reflection.Next},
	} {
		if text := strings.TrimSpace(answer[1]); text != "" {
			all = append(all, answer[0]+": "+text)
		}
	}
	return all, err
}

func clip(text string) string {
	if short := fmt.Sprintf("%.*s", longestCell, text); short != text {
		return short + " [cut short: the rest is in Glassbox]"
	}
	return text
}
