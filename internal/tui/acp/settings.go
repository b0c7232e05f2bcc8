package acp

import (
	"context"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// The modes are the permission modes, and this one.
const planMode = "plan"

var modes = [...]struct{ id, name, about string }{
	{string(session.AskDangerous), "Ask when risky", "Asks before what is hard to undo, leaves the sandbox or reaches the network"},
	{string(session.AskAll), "Ask always", "Asks before every edit and command"},
	{string(session.AskNothing), "Auto", "Asks only for the network"},
	{planMode, "Plan", "Reads and plans, and changes nothing"},
}

func modeOf(t session.Terms) sdk.SessionModeId {
	if t.Plan {
		return planMode
	}
	return sdk.SessionModeId(t.Permission)
}

func (t *thread) settings() (terms session.Terms, model string) {
	t.Read(func(v engine.View) { terms, model = v.Session.Workspace.Terms, v.Session.Active.Setup.SelectedModel })
	return terms, model
}

func (t *thread) modes() *sdk.SessionModeState {
	terms, _ := t.settings()
	state := &sdk.SessionModeState{CurrentModeId: modeOf(terms)}
	for _, m := range modes {
		state.AvailableModes = append(state.AvailableModes, sdk.SessionMode{Id: sdk.SessionModeId(m.id), Name: m.name, Description: &m.about})
	}
	return state
}

// options hold the modes too, since an editor that knows options shows only those.
func (t *thread) options() []sdk.SessionConfigOption {
	terms, current := t.settings()
	var modeChoices sdk.SessionConfigSelectOptionsUngrouped
	for _, m := range modes {
		modeChoices = append(modeChoices, sdk.SessionConfigSelectOption{Value: sdk.SessionConfigValueId(m.id), Name: m.name, Description: &m.about})
	}
	var models sdk.SessionConfigSelectOptionsUngrouped
	for _, name := range t.modelNames(current) {
		models = append(models, sdk.SessionConfigSelectOption{Value: sdk.SessionConfigValueId(name), Name: name})
	}
	option := func(id sdk.SessionConfigOptionCategory, name, value string, choices *sdk.SessionConfigSelectOptionsUngrouped) sdk.SessionConfigOption {
		o := sdk.NewSessionConfigOptionSelect(sdk.SessionConfigValueId(value), sdk.SessionConfigSelectOptions{Ungrouped: choices})
		o.Select.Id, o.Select.Name, o.Select.Category = sdk.SessionConfigId(id), name, &id
		return o
	}
	return []sdk.SessionConfigOption{
		option(sdk.SessionConfigOptionCategoryMode, "Mode", string(modeOf(terms)), &modeChoices),
		option(sdk.SessionConfigOptionCategoryModel, "Model", current, &models),
	}
}

func (t *thread) modelNames(current string) (names []string) {
	for _, info := range t.models {
		if !info.NoTools {
			names = append(names, info.Name)
		}
	}
	if !slices.Contains(names, current) {
		names = append(names, current)
	}
	return names
}

func (a *agent) SetSessionMode(ctx context.Context, r sdk.SetSessionModeRequest) (sdk.SetSessionModeResponse, error) {
	t, err := a.thread(r.SessionId)
	if err == nil {
		err = t.setMode(ctx, string(r.ModeId))
	}
	return sdk.SetSessionModeResponse{}, refusal(err)
}

func (a *agent) SetSessionConfigOption(ctx context.Context, r sdk.SetSessionConfigOptionRequest) (answer sdk.SetSessionConfigOptionResponse, _ error) {
	unknown := fault.New(fault.BadRequest, "The options are mode and model, and each takes a name.")
	if r.ValueId == nil {
		return answer, refusal(unknown)
	}
	t, err := a.thread(r.ValueId.SessionId)
	if err != nil {
		return answer, refusal(err)
	}
	switch value := string(r.ValueId.Value); sdk.SessionConfigOptionCategory(r.ValueId.ConfigId) {
	case sdk.SessionConfigOptionCategoryMode:
		err = t.setMode(ctx, value)
	case sdk.SessionConfigOptionCategoryModel:
		err = t.setModel(ctx, value)
	default:
		err = unknown
	}
	return sdk.SetSessionConfigOptionResponse{ConfigOptions: t.options()}, refusal(err)
}

func (t *thread) setMode(ctx context.Context, id string) error {
	var ids []string
	for _, m := range modes {
		ids = append(ids, m.id)
	}
	terms, _ := t.settings()
	if !slices.Contains(ids, id) {
		return fault.New(fault.BadRequest, "There is no mode %s. Use one of %s.", fault.Quote(id), strings.Join(ids, ", "))
	} else if id != planMode {
		terms.Permission = session.PermissionMode(id)
	}
	err := t.SetMode(ctx, terms.Permission, id == planMode)
	if t.inOrder(func() {}); fault.Is(err, fault.Busy) {
		return fault.New(fault.Busy, "Plan mode cannot begin or end while the agent works. Stop it, or wait for its answer.")
	}
	return err
}

func (t *thread) setModel(ctx context.Context, name string) error {
	if _, err := t.agent.Coder.LookUp(ctx, name); err != nil {
		return err
	}
	defer t.inOrder(func() {})
	return t.Do(ctx, engine.SettingsUpdate{SelectedModel: &name}, func() {})
}

// window is 0 where it is not known.
func (t *thread) window(name string) int {
	for _, info := range append([]model.Info{t.Model}, t.models...) {
		if info.Name == name {
			return info.Window
		}
	}
	return 0
}

// reportUsage gives a cost only if every call had a price.
func (t *thread) reportUsage(step wire.Step) {
	usage := &sdk.SessionUsageUpdate{Used: int64(step.TokenCount), Size: int64(t.window(t.model))}
	t.Read(func(v engine.View) {
		if totals := v.Session.Totals; totals.UnpricedCalls == 0 && totals.Usage.CostUSD != nil {
			usage.Cost = &sdk.Cost{Amount: *totals.Usage.CostUSD, Currency: "USD"}
		}
	})
	if usage.Size > 0 {
		t.send(sdk.SessionUpdate{UsageUpdate: usage})
	}
}
