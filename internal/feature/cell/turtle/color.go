package turtle

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"glassbox/internal/base/lazy"
)

// color is only ever made here, so nothing that a program says reaches a page as a colour.
type color struct {
	hex, name string
	// parts are set if it was given as red, green and blue, each from 0 to 1.
	parts []float64
}

var black = color{hex: "#000000", name: "black"}

var (
	hexColor = lazy.Regexp(`^#([0-9a-f]{3}|[0-9a-f]{6})$`)
	// Tk numbers its greys from 0 to 100, and has four shades of most colours.
	grey  = lazy.Regexp(`^gr[ae]y(100|\d\d?)$`)
	shade = lazy.Regexp(`^([a-z]+)([1-4])$`)
)

var shades = map[string]float64{"1": 255, "2": 238, "3": 205, "4": 139}

// tkNames are Tk's names that the web lacks, each with the web's nearest.
var tkNames = map[string]string{"navyblue": "navy", "violetred": "mediumvioletred", "lightgoldenrod": "khaki", "lightslateblue": "mediumslateblue"}

func hexOf(r, g, b float64) string {
	return fmt.Sprintf("#%02x%02x%02x", int(math.Round(r)), int(math.Round(g)), int(math.Round(b)))
}

func namedColor(name string) (color, error) {
	key := strings.ToLower(strings.ReplaceAll(name, " ", ""))
	base, level := key, ""
	if m := shade().FindStringSubmatch(key); m != nil {
		base, level = m[1], m[2]
	}
	if near, ok := tkNames[base]; ok {
		base = near
	}
	rgb, known := colornames.Map[base]
	r, g, b := float64(rgb.R), float64(rgb.G), float64(rgb.B)
	found := color{name: strings.Join(strings.Fields(name), " ")}
	switch m := grey().FindStringSubmatch(key); {
	case hexColor().MatchString(key) && len(key) == 4:
		found.hex = string([]byte{'#', key[1], key[1], key[2], key[2], key[3], key[3]})
	case hexColor().MatchString(key):
		found.hex = key
	case m != nil:
		percent, _ := strconv.ParseFloat(m[1], 64)
		found.hex = hexOf(2.55*percent, 2.55*percent, 2.55*percent)
	case !known:
		return found, errorf(`there is no colour called %.40q. Use a name such as "red" or "light blue", or one such as "#ff8800"`, name)
	case level != "":
		scale := shades[level] / max(r, g, b, 1)
		found.hex = hexOf(r*scale, g*scale, b*scale)
	default:
		found.hex = hexOf(r, g, b)
	}
	return found, nil
}

func (c *Canvas) colorMode() float64 {
	if c.bytes {
		return 255
	}
	return 1
}

// color reads a name, or red, green and blue, in a list or not.
func (c *Canvas) color(given ...any) (color, error) {
	if len(given) == 1 {
		switch one := given[0].(type) {
		case string:
			return namedColor(one)
		case []any:
			given = one
		}
	}
	var parts []float64
	for _, part := range given {
		if n, ok := part.(float64); ok && n >= 0 && n <= c.colorMode() {
			parts = append(parts, n/c.colorMode())
		} else if ok && n > 1 && n <= 255 {
			return color{}, errorf("red, green and blue go from 0 to 1 here. For numbers up to 255, call colormode(255) first")
		}
	}
	if len(given) != 3 || len(parts) != 3 {
		return color{}, errorf(`a colour is a name in quotes, such as "red", or three numbers from 0 to %g for red, green and blue`, c.colorMode())
	}
	hex := hexOf(255*parts[0], 255*parts[1], 255*parts[2])
	return color{hex, hex, parts}, nil
}

// told gives a colour back in the form in which it was given.
func (c *Canvas) told(which color) any {
	if which.parts == nil {
		return which.name
	}
	mode := c.colorMode()
	return []float64{round(which.parts[0]*mode, 10), round(which.parts[1]*mode, 10), round(which.parts[2]*mode, 10)}
}
