package class

import (
	"fmt"
	"hash/crc32"
	"strings"
)

// The words of labels. None describes a person, and none is an insult. The two
// counts share no factor, so stepping through both lists meets every pair once.
var (
	labelFirsts = strings.Fields(`Amber Arctic Autumn Bamboo Breeze Canyon Cedar Cloud Comet Copper Coral Desert Ember Fern Forest Harbour
		Island Jade Lunar Maple Meadow Mint Ocean Pebble Polar Rain River Silver Solar Thunder Valley Velvet Willow`)
	labelSeconds = strings.Fields(`Badger Bison Cheetah Condor Crane Dolphin Eagle Falcon Finch Fox Gazelle Gecko Hare Hawk Heron Ibis
		Jaguar Koala Lark Lion Lynx Moose Orca Otter Owl Panda Penguin Puffin Raven Robin Tiger Wolf`)
)

// label names the nth learner of a class, counting from 0. No two of a class
// get the same, and the first 32 share no word, so they are easy to call out.
func label(classID string, n int) string {
	pairs := len(labelFirsts) * len(labelSeconds)
	i := int(crc32.ChecksumIEEE([]byte(classID))%1000) + n
	text := labelFirsts[i*7%len(labelFirsts)] + " " + labelSeconds[i*5%len(labelSeconds)]
	if n >= pairs {
		text += fmt.Sprint(" ", n/pairs+1)
	}
	return text
}
