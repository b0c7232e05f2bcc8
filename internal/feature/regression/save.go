package regression

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/fspath"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/check"
)

var (
	fileName  = lazy.Regexp(`^[\pL\pN_][\pL\pM\pN_. -]{0,79}$`)
	notInName = lazy.Regexp(`[^\pL\pM\pN_]+`)
	heading   = lazy.Regexp(`^\s*\[check\]`)

	errNoFiles = fault.New(fault.Forbidden, "Glassbox writes files only for its signed-in owner, on its own computer or over HTTPS. Download the test instead.")
)

func (s *step) draft() TestDraft {
	d, checks := TestDraft{Fixed: s.fixed, Caveat: s.caveat, PassRate: DefaultPassRate, Checks: []SuggestedCheck{}}, s.suggest()
	for _, c := range checks {
		lines, _ := checkLines(c)
		d.Checks = append(d.Checks, SuggestedCheck{c.Will(), lines})
	}
	about := ""
	if len(checks) > 0 {
		c := checks[0]
		about = cmp.Or(c.Calls, strings.Join(c.Says, " "), strings.Join(c.Avoids, " "), strings.Join(c.Omits, " "))
		if c.Calls == "" && len(c.Says) == 0 && about != "" {
			about = "no " + about
		}
	}
	d.Name = cmp.Or(nameFrom(about), "reply")
	if !s.mayUseFiles {
		return d
	}
	d.Folder = filepath.Join(s.project, "tests")
	for n, name := 2, d.Name; fspath.Exists(filepath.Join(d.Folder, d.Name+".toml")) || fspath.Exists(filepath.Join(d.Folder, d.Name+".json")); n++ {
		d.Name = fmt.Sprintf("%s-%d", name, n)
	}
	if found := findPrompt(s.project, s.request.Instructions); found != "" {
		d.Instructions, _ = filepath.Rel(s.project, found) // it is below
	}
	return d
}

// nameFrom takes only a few short words, so that no key ends up in a file's name.
func nameFrom(about string) string {
	var words []string
	for _, word := range notInName().Split(strings.ToLower(about), -1) {
		if word != "" && len(words) < 3 && clip.Chars(word, 20) == word {
			words = append(words, word)
		}
	}
	return strings.Join(words, "-")
}

func (s *step) try(ask TestAsk) (trial TestTrial, _ error) {
	if c, err := s.readCheck(ask.Check); err != nil {
		trial.Problem = err.Error()
	} else {
		trial.Will, trial.Missed = c.Will(), c.Judge(s.reply).Missed
	}
	if plan, err := (file{PassRate: ask.PassRate}).plan(); err == nil {
		trial.Runs = plan.fewest()
	}
	if ask.Instructions != "" && s.mayUseFiles {
		if text, err := readPrompt(s.path(ask.Instructions)); err != nil {
			trial.Instructions = err.Error()
		} else {
			trial.Instructions = comparePrompt(text, s.request.Instructions)
		}
	}
	return trial, nil
}

// readCheck reads the lines under [check].
func (s *step) readCheck(lines string) (check.Check, error) {
	if len(lines) > maxTestFile/2 {
		return check.Check{}, fault.New(fault.TooLarge, "A check may have at most %d KiB.", maxTestFile>>11)
	}
	source := "[check]\n" + heading().ReplaceAllString(lines, "")
	f, err := parse(source)
	if err == nil {
		err = fits(f.Check, s.request)
	}
	if m, ok := errors.AsType[*mistake](err); ok && m.lineIn(source) > 1 {
		return f.Check, fault.New(fault.BadRequest, "Line %d: %v", m.lineIn(source)-1, err)
	} else if err != nil {
		return f.Check, fault.New(fault.BadRequest, "%v", err)
	}
	return f.Check, nil
}

// path resolves what a person typed.
func (s *step) path(typed string) string {
	typed = strings.Trim(typed, ` "`)
	if home, err := os.UserHomeDir(); err == nil && (typed == "~" || strings.HasPrefix(typed, "~/")) {
		return filepath.Join(home, typed[1:])
	}
	return resolve(s.project, typed)
}

func (s *step) save(ask TestAsk, own func() map[string]string) (saved SavedTest, err error) {
	name := strings.TrimSuffix(strings.TrimSpace(ask.Name), ".toml")
	f := file{Request: name + ".json", Model: s.model, Betas: s.betas, PassRate: cmp.Or(ask.PassRate, new(DefaultPassRate))}
	if !fileName().MatchString(name) {
		return saved, fault.New(fault.BadRequest, "Name the test with up to 80 letters, digits, hyphens and spaces, such as refund-in-dollars.")
	} else if _, err := f.plan(); err != nil {
		return saved, fault.New(fault.BadRequest, "%v", err)
	} else if _, err := s.readCheck(ask.Check); err != nil {
		return saved, err
	} else if ask.Folder != "" && !s.mayUseFiles {
		return saved, errNoFiles
	}
	folder, searched := "", []string{s.project}
	if ask.Folder != "" {
		folder = s.path(ask.Folder)
		searched = append([]string{repositoryOf(folder)}, searched...)
	}
	if f.Instructions, err = s.promptPath(folder, ask.Instructions); err != nil {
		return saved, err
	}
	m := newMask(searched, own)
	m.Learn(string(s.request.Body), ask.Check)
	lines := m.text(heading().ReplaceAllString(ask.Check, ""))
	if f.Instructions != nil && m.sharesSecret(lines, s.request.Instructions) {
		return saved, fault.New(fault.BadRequest, "The check names a secret that is in the instructions. It would be masked in the test and not in the prompt file, so the two could never match. Save the test without the prompt file.")
	}
	saved.Test = TestFile{filepath.Join(folder, name+".toml"), f.text(lines)}
	if s.caveat != "" {
		saved.Test.Text = "# " + strings.ReplaceAll(s.caveat, ". ", ".\n# ") + "\n" + saved.Test.Text
	}
	saved.Request.Path = filepath.Join(folder, f.Request)
	if saved.Request.Text, err = m.request(s.request); err != nil {
		return saved, err
	}
	if saved.Masked, saved.Command = m.count(), s.commandFor(saved.Test.Path); folder == "" {
		return saved, nil
	}
	return saved, writeNew(saved.Request, saved.Test)
}

func (s *step) commandFor(path string) string {
	if below, inside := fspath.Under(s.project, path); inside {
		path = below
	}
	quoted, _ := syntax.Quote(filepath.ToSlash(path), syntax.LangBash) // it fails only for a zero byte, which no file's name has
	return "glassbox test " + quoted
}

// promptPath gives the prompt file as the test in that folder names it, or nil if there is none.
func (s *step) promptPath(folder, typed string) (*string, error) {
	if typed = strings.TrimSpace(typed); typed == "" {
		return nil, nil
	} else if folder == "" {
		return &typed, nil
	}
	path := s.path(typed)
	if _, err := readPrompt(path); err != nil {
		return nil, fault.New(fault.BadRequest, "The prompt file cannot be used. %v", err)
	}
	if relative, err := filepath.Rel(folder, path); err == nil {
		path = relative
	}
	return new(filepath.ToSlash(path)), nil
}

// repositoryOf gives the top of the repository that holds a folder, or with none the folder above it. That is where its secret files are.
func repositoryOf(folder string) string {
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if fspath.Exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return filepath.Dir(folder)
}

// writeNew writes all the files or none, and replaces nothing.
func writeNew(files ...TestFile) error {
	if len(files) == 0 {
		return nil
	}
	path := files[0].Path
	var out *os.File
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		out, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	}
	if errors.Is(err, os.ErrExist) {
		return fault.New(fault.Conflict, "%s is there already. Choose another name, or delete it first.", path)
	} else if err == nil {
		_, err = out.WriteString(files[0].Text)
		err = cmp.Or(err, out.Close())
	}
	if err != nil {
		err = fault.New(fault.BadRequest, "%s cannot be written: %v. Choose another folder, or download the test.", path, fault.Reason(err))
	} else {
		err = writeNew(files[1:]...)
	}
	if err != nil && out != nil {
		_ = os.Remove(path) // the first error says more
	}
	return err
}
