package skill

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/clip"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

var (
	//go:embed load_skill.json
	description []byte
	//go:embed listing.txt
	heading string
)

const (
	maxDescription = 1024
	maxFiles       = 50
)

// Listing names the skills for the prompt, in at most maxBytes. To fit, it
// shortens descriptions first. It is empty if there is no skill to list.
func (s *Set) Listing(maxBytes int) string {
	var text string
	for width := maxDescription; ; width = width * 3 / 4 {
		if text = s.rows(width); text == "" {
			return ""
		}
		if text = heading + text; len(text) <= maxBytes {
			return text
		}
		if width == 0 {
			break
		}
	}
	const more = "(and more; load_skill with no name lists all)\n"
	text = clip.Head(text, max(0, maxBytes-len(more)))
	return clip.Head(text[:strings.LastIndexByte(text, '\n')+1]+more, max(0, maxBytes))
}

func (s *Set) rows(width int) string {
	var out strings.Builder
	for _, skill := range s.Skills {
		switch about := clip.Head(skill.Description, width); {
		case skill.Manual:
		case about == "":
			fmt.Fprintf(&out, "- %s\n", skill.Name)
		case about != skill.Description:
			fmt.Fprintf(&out, "- %s: %s…\n", skill.Name, about)
		default:
			fmt.Fprintf(&out, "- %s: %s\n", skill.Name, about)
		}
	}
	return out.String()
}

type loadArgs struct {
	Name   string `json:"name"`
	File   string `json:"file"`
	Offset int    `json:"offset"`
}

// Tool returns load_skill. It reads a skill's files anew at each call.
func (s *Set) Tool() tool.Tool {
	return tool.Typed(tool.Describe("load_skill", description), func(ctx context.Context, args loadArgs, _ *session.Facts) (string, error) {
		text, err := s.load(ctx, args)
		if err != nil {
			return "", err
		}
		return tool.Page(ctx, text, args.Offset)
	})
}

func (s *Set) load(ctx context.Context, args loadArgs) (string, error) {
	skill, ok := s.find(args.Name)
	switch {
	case ok && skill.Manual && (args.File == "" || strings.EqualFold(filepath.Base(args.File), fileName)):
		return "", fmt.Errorf("only the person can start the skill %s, by typing /%[1]s. Tell them if the task needs it", skill.Name)
	case !ok && s.rows(0) == "":
		return "", errors.New("there are no skills to load. Go on without one")
	case args.Name == "":
		return s.rows(maxDescription), nil
	case !ok:
		return "", fmt.Errorf("there is no skill %.70q.\n%s", args.Name, s.Listing(2000))
	case args.File != "":
		text, err := s.read(ctx, skill, args.File)
		if errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("the skill has no file %.200q. %s", args.File, s.whereabouts(ctx, skill))
		}
		if err == nil && text == "" {
			text = "[The file is empty.]"
		}
		return text, err
	}
	text, err := s.read(ctx, skill, fileName)
	if err == nil {
		_, text, err = parse(text)
	}
	if err != nil {
		return "", fmt.Errorf("the skill %s cannot be loaded: %w", skill.Name, err)
	}
	return fmt.Sprintf("%s\n\n[%s]", skill.placed(text), s.whereabouts(ctx, skill)), nil
}

// placed fills in the variable by which a skill names its own folder.
func (s Skill) placed(body string) string {
	return strings.ReplaceAll(body, "${CLAUDE_SKILL_DIR}", s.Dir)
}

// whereabouts gives a skill's folder and its other files.
func (s *Set) whereabouts(ctx context.Context, skill Skill) string {
	var names []string
	folder := skill.Dir
	_ = s.inside(skill, func(files *workspace.Workspace, dir string) error {
		if skill.InProject {
			folder = dir
		}
		return files.Walk(ctx, dir, func(e workspace.Entry) error {
			if len(names) == maxFiles {
				names = append(names, "and more")
				return fs.SkipAll
			}
			if name := strings.TrimPrefix(e.Path, dir+"/"); !e.Info.IsDir() && name != fileName {
				names = append(names, strconv.Quote(clip.Head(name, 200)))
			}
			return nil
		})
	})
	if len(names) == 0 {
		return fmt.Sprintf("The skill's folder is %q, and has no other files.", folder)
	}
	return fmt.Sprintf("The skill's folder is %q. Give load_skill one of its files to read it: %s.", folder, strings.Join(names, ", "))
}
