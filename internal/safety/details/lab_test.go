package details

import (
	"testing"

	"glassbox/internal/testkit/rig"
)

func TestOnlyAPersonsWordsChangeInCodeAndJSON(t *testing.T) {
	s := Service{Store: rig.New(t, rig.Options{}).Store, Secret: "secret"}
	hide := func(text string, form Form) string {
		_, err := s.Hide(t.Context(), "learner", []Text{{Text: &text, Form: form}}, func() (given, seen []string, err error) { return })
		rig.Must(t, err)
		return text
	}
	hide("My name is Jonah Whitlock", Prose)
	const untouched = "class Cerys:\n    jonah = 4155550132 // Total\n    names = ['Alice', \"Bob\"]\n    print(f'{jonah}\\n', input('Name: '))\n"
	for _, c := range []struct {
		form       Form
		text, want string
	}{
		{Python, untouched, untouched},
		{Prose, "Ask Thabo.\n```python\n" + untouched + "```\nOr Kwesi.", "Ask [name].\n```python\n" + untouched + "```\nOr [name]."},
		{Prose, "```\nGethin wrote this\n```", "```\n[name] wrote this\n```"},
		{Python, "x = 'Hi\\njonah' # by Tamsin Quayle\n'''my name is Bo Li'''", "x = 'Hi\\n[name]' # by [name]\n'''my name is [name]'''"},
		{JavaScript, "let jonah = `${jonah} Whitlock`; /* Ottilie */ f(\"a@example.org\") // Anouk's", "let jonah = `${jonah} [name]`; /* [name] */ f(\"[email]\") // [name]'s"},
		{Prose, "JonahWhitlock, a jonah_whitlock and a jonahwhitlock99", "[name], a [name] and a [name]"},
		{Data, "Alice\nJonah", "Alice\n[name]"},
		{Prose, `{"Jonah": "I live at 14 Larkspur Avenue", "to": ["Bronwyn\n", "Lisbon"]}`, `{"Jonah": "I live at [address]", "to": ["[name]\n", "Lisbon"]}`},
		{FileName, "Rafferty.docx", "[name].docx"},
	} {
		rig.Equal(t, hide(c.text, c.form), c.want)
	}
}

func TestWhatIsRememberedNeedsTheSecretAndTheLearner(t *testing.T) {
	s := Service{Store: rig.New(t, rig.Options{}).Store, Secret: "secret"}
	hide := func(s Service, learner, text string) string {
		_, err := s.Hide(t.Context(), learner, []Text{{Text: &text}}, func() (given, seen []string, err error) { return })
		rig.Must(t, err)
		return text
	}
	hide(s, "one", "My name is Whitlock")
	hide(s, "two", "My name is Whitlock")
	rig.Equal(t, []string{hide(s, "one", "a whitlock"), hide(Service{Store: s.Store, Secret: "other"}, "one", "a whitlock")}, []string{"a [name]", "a whitlock"})

	one, err := memoryTable.Get(t.Context(), s.Store, "one")
	rig.Must(t, err)
	two, err := memoryTable.Get(t.Context(), s.Store, "two")
	rig.Must(t, err)
	rig.Equal(t, len(one) > 0, true)
	for digest := range one {
		_, shared := two[digest]
		rig.Equal(t, shared, false)
	}
}
