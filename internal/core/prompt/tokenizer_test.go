package prompt

import (
	"math"
	"os"
	"strings"
	"testing"
)

// The counts are those of each model's published tokenizer, for the model-written passages joined by line ends.
func TestTheFirstEstimateOfChineseAndJapaneseIsWithinAFifth(t *testing.T) {
	for name, counts := range map[string][3]float64{
		"anthropic/claude-sonnet-5-5":                   {330, 389, 377}, // Claude 2's, the last to be published
		"openrouter/anthropic/claude-sonnet-5.5":        {330, 389, 377},
		"openai/gpt-4o":                                 {229, 281, 294},
		"openai/gpt-4.1":                                {229, 281, 294},
		"groq/openai/gpt-oss-120b":                      {229, 281, 294},
		"llamacpp/unheard-of":                           {229, 281, 294},
		"openai/gpt-4-turbo":                            {364, 434, 390},
		"ollama/gemma3:4b":                              {190, 203, 206},
		"local/qwen3-0.6b":                              {166, 209, 241},
		"together/deepseek-ai/DeepSeek-R1-Distill-Qwen": {166, 209, 241},
		"deepseek/deepseek-flash":                       {153, 183, 247},
		"ollama/llama3.2":                               {236, 265, 254},
		"groq/meta-llama/llama-4-scout":                 {184, 210, 234},
		"ollama/mistral:7b":                             {328, 386, 394},
		"mistral/mistral-medium-2604":                   {275, 318, 273},
		"local/smollm2-360M":                            {519, 569, 621},
	} {
		var worst float64
		for i, kind := range []string{"chinese", "traditional", "japanese"} {
			text, err := os.ReadFile("../../../e2e/model/testdata/" + kind + ".txt")
			if err != nil {
				t.Fatal(err)
			}
			s := &Shape{}
			s.read(strings.ReplaceAll(strings.TrimSpace(string(text)), "\n---\n", "\n"))
			worst = max(worst, math.Abs(float64(TokenizerOf(name).Size(s))/counts[i]-1))
		}
		if t.Logf("%s: off by at most %.0f%%", name, 100*worst); worst > 0.2 {
			t.Errorf("%s: want at most 20%%", name)
		}
	}
}

func TestMoreTextIsNeverSmaller(t *testing.T) {
	const text = "No. 3.14 == parseHTTP2(x);\n\n    渡船離開了，フェリー café 🙂 internationalisation"
	for _, family := range families {
		before := 0
		for end := range text {
			size := family.Size(TextShape(text[:end]))
			if size < before {
				t.Errorf("%s: %q is %d, and less of it %d", family.names[0], text[:end], size, before)
			}
			before = size
		}
	}
}
