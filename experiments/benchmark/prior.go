package benchmark

import (
	"context"
	"fmt"
	"slices"

	"onoff/datasets"
	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/pipeline/sources"
	"onoff/pipeline/work"
)

// A learningTarget is a target as offline learning sees it. Targets that it cannot tell
// apart, such as the versions of one project without static metrics, share their units.
type learningTarget struct {
	Metrics      []datasets.Metric
	HasDistances bool  // it has a static metric in common with its history
	Without      []int // the programs of the history that it may not learn from
}

func (l learningTarget) equal(other learningTarget) bool {
	return slices.Equal(l.Without, other.Without) && slices.Equal(l.Metrics, other.Metrics)
}

// history returns the indexes of the programs that it learns from, of so many in all.
func (l learningTarget) history(programs int) (indexes []int) {
	for i := range programs {
		if _, without := slices.BinarySearch(l.Without, i); !without {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Predictions plans the test of each past program's models on the others, in one draw of the history.
func (p *Plan) Predictions(draw int, features session.Timing, learners []string) work.Ref[offline.Predictions] {
	return work.Add("cross-predict", fmt.Sprintf("%s history %d", features, draw+1), crossPredict{sessionsOf(p.History), draw, features, learners})
}

// Priors plans offline learning with these features. It returns each target's
// lessons, one for each draw of its history, or the zero Ref if it has no history.
func (p *Plan) Priors(features session.Timing) []work.Ref[[]offline.Lesson] {
	s, settings := p.Study, p.Study.Settings
	settings.Features = features
	return p.planLessons(string(features), func(name string, draw int, targets []learningTarget) work.Ref[[]offline.Lesson] {
		task := choose{History: p.History, Seed: s.Seed, Draw: draw, Settings: settings, Procedure: s.Procedure, Targets: targets}
		if slices.ContainsFunc(targets, func(l learningTarget) bool { return s.NeedsPredictions(l.HasDistances) }) {
			task.Predictions = p.Predictions(draw, features, s.Candidates(s.Learners))
		}
		return work.Add("cross-validate", fmt.Sprintf("%s %s %s history %d", name, s.Selection, features, draw+1), task)
	})
}

// totals is Priors for the strategies that use no model.
func (p *Plan) totals() []work.Ref[[]offline.Lesson] {
	return p.planLessons("totals", func(name string, draw int, targets []learningTarget) work.Ref[[]offline.Lesson] {
		return work.AddLocal("prior", fmt.Sprintf("%s history %d", name, draw+1), sumHistory{sessionsOf(p.History), draw, targets})
	})
}

// A drawPlanner plans the unit that gives each of some targets a lesson, from one draw of the history.
type drawPlanner func(name string, draw int, targets []learningTarget) work.Ref[[]offline.Lesson]

func (p *Plan) planLessons(kind string, planDraw drawPlanner) []work.Ref[[]offline.Lesson] {
	// Where the targets serve as each other's history, they often choose the same
	// program, so one unit chooses for them all and cross-validates it once. Any other
	// target has units of its own, which adding a target does not change.
	var together, alone []learningTarget
	for _, t := range p.targets {
		list := &together
		if len(t.learning.Without) == 0 {
			list = &alone
		}
		if len(t.learning.Without) < len(p.History) && !slices.ContainsFunc(*list, t.learning.equal) {
			*list = append(*list, t.learning)
		}
	}
	priors := make([]work.Ref[[]offline.Lesson], len(p.targets))
	for _, group := range slices.AppendSeq([][]learningTarget{together}, slices.Chunk(alone, 1)) {
		p.planGroup(priors, group, kind, planDraw)
	}
	return priors
}

func (p *Plan) planGroup(priors []work.Ref[[]offline.Lesson], group []learningTarget, kind string, planDraw drawPlanner) {
	var choices []work.Ref[[]offline.Lesson] // by draw
	planned := make([]work.Ref[[]offline.Lesson], len(group))
	for i, t := range p.targets {
		at := slices.IndexFunc(group, t.learning.equal)
		if at < 0 {
			continue
		}
		draws := p.drawsFor(t.learning)
		for draw := len(choices); draw < draws; draw++ {
			choices = append(choices, planDraw(t.Name, draw, group))
		}
		if planned[at].Unit() == nil {
			planned[at] = work.AddLocal("prior", t.Name+" "+kind, gatherLessons{sessionsOf(p.History), choices[:draws:draws], at})
		}
		priors[i] = planned[at]
	}
}

func sessionsOf(history []Past) []work.Ref[Sessions] {
	sessions := make([]work.Ref[Sessions], len(history))
	for i, past := range history {
		sessions[i] = past.Sessions
	}
	return sessions
}

// drawsFor returns how many draws of its history a target has: real logs give only one.
func (p *Plan) drawsFor(l learningTarget) int {
	history := l.history(len(p.history))
	if slices.ContainsFunc(history, func(i int) bool { return p.history[i].simulated != nil }) {
		return p.Study.draws()
	}
	return min(len(history), 1)
}

type crossPredict struct {
	History  []work.Ref[Sessions]
	Draw     int
	Features session.Timing
	Learners []string
}

func (t crossPredict) Run(c *work.Context) (offline.Predictions, error) {
	programs, err := readDraw(c, t.History, t.Draw, t.Features)
	if err != nil {
		return offline.Predictions{}, err
	}
	return offline.CrossPredict(c, programs, t.Learners)
}

// readDraw returns one draw of the history, for any use but cross-validation.
func readDraw(c *work.Context, history []work.Ref[Sessions], draw int, features session.Timing) (programs []*offline.Program, err error) {
	programs = make([]*offline.Program, len(history))
	for i, sessions := range history {
		if programs[i], err = (Past{Sessions: sessions}).Program(c, 0, draw, offline.Settings{Features: features}); err != nil {
			return nil, err
		}
	}
	return programs, nil
}

// sumHistory returns a lesson without a model for each target, from one draw of the history.
type sumHistory struct {
	History []work.Ref[Sessions]
	Draw    int
	Targets []learningTarget
}

func (t sumHistory) Run(c *work.Context) (lessons []offline.Lesson, err error) {
	programs, err := readDraw(c, t.History, t.Draw, session.Before)
	for _, l := range t.Targets {
		if err == nil {
			lessons = append(lessons, offline.Totals(programs, l.history(len(programs))))
		}
	}
	return lessons, err
}

// choose returns a lesson for each target, from one draw of the history. The
// lessons are without their logs, which many of them would repeat.
type choose struct {
	History     []Past
	Seed        int64
	Draw        int
	Settings    offline.Settings
	Procedure   offline.Procedure
	Predictions work.Ref[offline.Predictions]
	Targets     []learningTarget
}

func (t choose) Run(c *work.Context) (lessons []offline.Lesson, err error) {
	programs := make([]*offline.Program, len(t.History))
	for i, past := range t.History {
		if programs[i], err = past.Program(c, t.Seed, t.Draw, t.Settings); err != nil {
			return nil, err
		}
	}
	var predictions offline.Predictions
	if t.Predictions.Unit() != nil {
		predictions = t.Predictions.Get(c)
	}
	for _, l := range t.Targets {
		target := offline.Target{Metrics: l.Metrics, History: l.history(len(programs))}
		choice, err := t.Procedure.Choose(target, programs, predictions)
		if err != nil || c.Err() != nil {
			return nil, err
		}
		lesson := offline.NewLesson(programs, target.History, choice)
		lesson.Log = nil
		lessons = append(lessons, lesson)
	}
	return lessons, nil
}

// gatherLessons returns one target's lesson from each draw, with its log.
type gatherLessons struct {
	History []work.Ref[Sessions]
	Choices []work.Ref[[]offline.Lesson]
	Target  int
}

func (t gatherLessons) Run(c *work.Context) (lessons []offline.Lesson, err error) {
	for draw, choices := range t.Choices {
		lesson := choices.Get(c)[t.Target]
		if lesson.Learner != "" {
			if lesson.Log, err = t.History[lesson.Program].Get(c).Draw(draw); err != nil {
				return nil, err
			}
		}
		lessons = append(lessons, lesson)
	}
	return lessons, nil
}

// checkSelection refuses a procedure that the target's history cannot support.
func (p *Plan) checkSelection(l learningTarget) error {
	switch s, history := p.Study, l.history(len(p.History)); {
	case s.Predictor != "":
		var names []string
		for _, i := range history {
			names = append(names, p.History[i].Name)
		}
		return s.Known("predictor", "in the history of every target", s.Predictor, names)
	case s.Selection != offline.Zimmermann:
		return nil
	case len(history) < offline.MinZimmermannPrograms:
		return s.Errorf("selection", "Zimmermann's procedure needs at least %d history programs besides the target, not %d",
			offline.MinZimmermannPrograms, len(history))
	case Distances(l.Metrics, p.History, history) == nil:
		return s.Errorf("selection", "%v", offline.ErrNoDistances)
	}
	return nil
}

// Distances returns the distance from a target to each of some past programs,
// or nil if they have no static metric in common.
func Distances(target []datasets.Metric, history []Past, among []int) []float64 {
	others := make([][]datasets.Metric, len(among))
	for i, program := range among {
		others[i] = history[program].Metrics
	}
	return offline.DistancesFrom(target, others)
}

// LivePrior returns what the first draw of the history tells a live session, or
// nil if there is no history. The config's first target, if it has one, stands
// for the program under test. It runs the units of a study, without a cache.
func (s *Study) LivePrior(ctx context.Context, usesModel bool) (*offline.Prior, error) {
	first, files := *s, &sources.Set{}
	first.Histories = 1
	p := &Plan{Study: &first}
	if err := p.planHistory(files); err != nil {
		return nil, err
	}
	t := &target{}
	if len(s.Targets) > 0 {
		subjects, err := s.open(files, "target.0.subject", s.Targets[0].Subject)
		if err != nil {
			return nil, err
		}
		t.outline, t.Group, t.Metrics = subjects[0], s.Targets[0].Group, subjects[0].source.Metrics
		p.shareGroups([]*target{t})
		p.separate(t)
	}
	if len(t.learning.Without) == len(p.History) {
		return nil, nil
	}
	if err := p.checkSelection(t.learning); err != nil {
		return nil, err
	}
	p.targets = []*target{t}
	priors := p.totals()
	if usesModel {
		priors = p.Priors(s.Features)
	}
	lessons, err := priors[0].Read(work.InMemory(ctx))
	if err != nil {
		return nil, err
	}
	return lessons[0].Prior()
}
