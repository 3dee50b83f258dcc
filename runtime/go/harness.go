package harness

// This file is compiled into the user's package, under the name that gotest gives its own harness,
// with the Test and Fuzz functions of each suite after it (src/ecosystems/go/suites/harness.cpp). Every name starts
// with an underscore so that none meets one of the package's own.

import (
	_context "context"
	_fmt "fmt"
	_os "os"
	_reflect "reflect"
	_debug "runtime/debug"
	_strconv "strconv"
	_strings "strings"
	_atomic "sync/atomic"
	_testing "testing"
	_time "time"
)

// The minor versions of gotest at which its rules changed.
const (
	_assayTimeoutsFail     = 26
	_assayZeroIsDefault    = 30
	_assayGuardComesFirst  = 32
	_assayHooksAreIncluded = 34
)

type _assaySuite struct {
	// With its package, as ASSAY_SUITE names it.
	name string
	// The minor version of gotest whose rules hold.
	release     int
	isExclusive bool
	// Its BeforeEach writes to the suite instead of returning a context.
	sharesState bool
	// A test or a hook that it has from an embedded type, which the harness would not call.
	promoted string

	guard               func() string
	config              func() interface{}
	beforeAll, afterAll func(*_assayCall)
	// Each comes after those that it is bound to.
	fixtures []_assayFixture
	methods  []_assayMethod
	// ASSAY_BENCHMARK makes one of these run in the place of the methods.
	benchmarks []_assayMethod
	fuzzers    map[string]func(*_testing.F)
}

type _assayMethod struct {
	name string
	// It calls BeforeEach and AfterEach too.
	run func(*_assayCall)
}

type _assayFixture struct {
	name                                       string
	config                                     func() interface{}
	beforeAll, afterAll, beforeEach, afterEach func(_context.Context) error
}

func _assayPromoted(suite interface{}, known ...string) string {
	names := " " + _strings.Join(known, " ") + " "
	for kind, index := _reflect.TypeOf(suite), 0; index < kind.NumMethod(); index++ {
		method := kind.Method(index)
		name := _strings.TrimPrefix(_strings.TrimPrefix(method.Name, "F_"), "X_")
		takesT := method.Type.NumIn() > 1 && _strings.HasSuffix(method.Type.In(1).String(), ".T")
		rest, isTest := _strings.CutPrefix(name, "Test")
		isTest = isTest && rest != "" && (rest[0] < 'a' || rest[0] > 'z')
		isHook := _strings.Contains(" BeforeAll AfterAll BeforeEach AfterEach ", " "+name+" ")
		isRead := takesT && (isTest || isHook) || name == "SuiteConfig" || name == "SuiteGuard"
		if isRead && !_strings.Contains(names, " "+method.Name+" ") {
			return method.Name
		}
	}
	return ""
}

// A configuration is read by field name, so any version of gotest's will do, and so will a struct
// of the project's own.
type _assayConfig struct{ value _reflect.Value }

func _assayConfigOf(t _testing.TB, get func() interface{}) _assayConfig {
	if get == nil {
		return _assayConfig{_reflect.ValueOf(struct{}{})}
	}
	value := _reflect.Indirect(_reflect.ValueOf(get()))
	if value.Kind() != _reflect.Struct {
		t.Fatal("SuiteConfig and FixtureConfig must return a struct")
	}
	return _assayConfig{value}
}

func (c _assayConfig) flag(name string) bool {
	field := c.value.FieldByName(name)
	return field.IsValid() && field.Bool()
}

func (c _assayConfig) number(name string) int64 {
	if field := c.value.FieldByName(name); field.IsValid() {
		return field.Int()
	}
	return 0
}

// A limit ends a context. One that is enforced also fails what outlasts it.
type _assayLimit struct {
	field      string
	duration   _time.Duration
	isEnforced bool
}

func (s *_assaySuite) limit(c _assayConfig, field string, usual _time.Duration) _assayLimit {
	declared := _time.Duration(c.number(field))
	zeroIsNone := s.release >= _assayTimeoutsFail && s.release < _assayZeroIsDefault &&
		c.value.FieldByName(field).IsValid()
	switch {
	case declared < 0, declared == 0 && zeroIsNone, _os.Getenv("ASSAY_DEBUGGING") != "":
		return _assayLimit{}
	case declared == 0:
		return _assayLimit{field, _assayScaled(usual), false}
	}
	return _assayLimit{field, _assayScaled(declared), s.release >= _assayTimeoutsFail}
}

func _assayScaled(limit _time.Duration) _time.Duration {
	scale, err := _strconv.ParseFloat(_os.Getenv("GOTEST_TIMEOUT_SCALE"), 64)
	if err != nil || !(scale > 0) {
		return limit
	}
	const longest = 1 << 62
	if scaled := scale * float64(limit); scaled < longest {
		return _time.Duration(scaled)
	}
	return longest
}

func (l _assayLimit) bound(parent _context.Context) (_context.Context, func()) {
	if l.duration == 0 {
		return _context.WithCancel(parent)
	}
	return _context.WithTimeout(parent, l.duration)
}

// The context of BeforeAll. Its deadline holds until `lift`, and what BeforeAll has started can then
// use it for as long as the suite lasts.
type _assaySetUpContext struct {
	_context.Context
	deadline _time.Time
	timer    *_time.Timer
	isLifted _atomic.Bool
}

func (c *_assaySetUpContext) Deadline() (_time.Time, bool) {
	if c.timer == nil || c.isLifted.Load() {
		return _time.Time{}, false
	}
	return c.deadline, true
}

func (c *_assaySetUpContext) Err() error {
	if c.Context.Err() == nil {
		return nil
	}
	return _context.Cause(c.Context)
}

func (c *_assaySetUpContext) lift() {
	c.isLifted.Store(c.timer != nil && c.timer.Stop())
}

func (l _assayLimit) setUpContext(t _testing.TB) *_assaySetUpContext {
	inner, cancel := _context.WithCancelCause(_context.Background())
	t.Cleanup(func() { cancel(nil) })
	context := &_assaySetUpContext{Context: inner, deadline: _time.Now().Add(l.duration)}
	if l.duration != 0 {
		context.timer = _time.AfterFunc(l.duration, func() { cancel(_context.DeadlineExceeded) })
	}
	return context
}

func (l _assayLimit) overrun(start _time.Time) error {
	if l.isEnforced && _time.Since(start) >= l.duration {
		return _fmt.Errorf("took longer than its %s of %s", l.field, l.duration)
	}
	return nil
}

// Keeps the compiler from knowing which function a variable holds.
//
//go:noinline
func _assayKeep(interface{}) {}

// What a hook or a method is called with.
type _assayCall struct {
	tb _testing.TB
	// The same, or nil in the BeforeAll and AfterAll of a fuzz target.
	t       *_testing.T
	context _context.Context
	limit   _assayLimit
	// The time that counts against the limit. Until `end` is set, it goes on.
	start, end _time.Time
	timesHooks bool
}

// Go has only had t.Context since 1.24.
func _assayContextOf(t interface{}) _context.Context {
	if modern, ok := t.(interface{ Context() _context.Context }); ok {
		return modern.Context()
	}
	return _context.Background()
}

func (l _assayLimit) call(t _testing.TB, parent _context.Context, what string, run func(*_assayCall)) {
	context, cancel := l.bound(parent)
	t.Cleanup(cancel)
	l.callWith(t, context, what, run)
}

func (l _assayLimit) callWith(t _testing.TB, context _context.Context, what string, run func(*_assayCall)) {
	call := &_assayCall{tb: t, context: context, limit: l, start: _time.Now(), timesHooks: true}
	call.t, _ = t.(*_testing.T)
	defer func() {
		if !call.end.IsZero() {
			call.start = call.start.Add(_time.Since(call.end))
		}
		if err := l.overrun(call.start); err != nil {
			t.Errorf("%s %v", what, err)
		}
	}()
	run(call)
}

func (c *_assayCall) body(run func()) {
	if !c.timesHooks {
		c.start = _time.Now()
		defer func() { c.end = _time.Now() }()
	}
	run()
}

// For a method that takes `done func()`.
func (c *_assayCall) await(run func(done func())) {
	finished, done := _context.WithCancel(_context.Background())
	c.body(func() {
		run(done)
		select {
		case <-finished.Done():
		case <-c.context.Done():
			if finished.Err() == nil {
				c.t.Fatal("the method did not call done() before its deadline")
			}
		}
	})
}

// Measures within a test, since hooks need a *testing.T. The output is that of `go test -bench`.
func (c *_assayCall) measure(suite, method string, match func(string, string) (bool, error), run func(*_testing.B)) {
	round := func(b *_testing.B) {
		defer func() {
			if c.t.Failed() {
				b.Fail()
			} else if c.t.Skipped() {
				b.SkipNow()
			}
		}()
		b.StopTimer()
		run(b)
	}
	_testing.RunBenchmarks(match, []_testing.InternalBenchmark{
		{Name: suite, F: func(b *_testing.B) { b.Run(method, round) }},
	})
}

func _assayTime(b *_testing.B, run func()) {
	b.ResetTimer()
	b.StartTimer()
	defer b.StopTimer()
	run()
}

// Calls gotest's NewF, whose parameters after these differ between its versions.
func _assayMake(f *_testing.F, newF, beforeEach, afterEach interface{}) interface{} {
	function := _reflect.ValueOf(newF)
	count := function.Type().NumIn()
	if function.Type().IsVariadic() {
		count--
	}
	arguments := make([]_reflect.Value, count)
	for index := range arguments {
		arguments[index] = _reflect.Zero(function.Type().In(index))
	}
	for index, given := range []interface{}{f, beforeEach, afterEach} {
		if given == nil {
			continue
		}
		if index >= count || _reflect.TypeOf(given) != arguments[index].Type() {
			f.Fatal(`assay does not know this gotest's NewF: put suites = "gotest" in the Go settings`)
		}
		arguments[index] = _reflect.ValueOf(given)
	}
	return function.Call(arguments)[0].Interface()
}

func (l _assayLimit) attempt(hook func(_context.Context) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = _fmt.Errorf("panic: %v\n%s", cause, _debug.Stack())
		}
	}()
	start := _time.Now()
	context, cancel := l.bound(_context.Background())
	defer cancel()
	if err := hook(context); err != nil {
		return err
	}
	return l.overrun(start)
}

func (s *_assaySuite) setUp(t _testing.TB, fixture _assayFixture) {
	config := _assayConfigOf(t, fixture.config)
	limit := s.limit(config, "Timeout", 2*_time.Minute)
	release := func() {
		if fixture.afterAll == nil {
			return
		}
		if err := limit.attempt(fixture.afterAll); err != nil {
			t.Errorf("%s.AfterAll: %v", fixture.name, err)
		}
	}
	for retries := config.number("Retries"); ; retries-- {
		err := limit.attempt(fixture.beforeAll)
		if err == nil {
			t.Cleanup(release)
			return
		}
		if s.release >= _assayHooksAreIncluded {
			release()
		}
		if retries <= 0 {
			t.Fatalf("%s.BeforeAll: %v", fixture.name, err)
		}
		_fmt.Printf("%s.BeforeAll is tried again after: %v\n", fixture.name, err)
		_time.Sleep(_time.Duration(config.number("RetryDelay")))
	}
}

func (s *_assaySuite) withinFixtures(call *_assayCall, fixtures []_assayFixture, run func(*_assayCall)) {
	if len(fixtures) == 0 {
		run(call)
		return
	}
	fixture := fixtures[0]
	owesAfterEach := s.release < _assayHooksAreIncluded
	defer func() {
		if owesAfterEach && fixture.afterEach != nil {
			if err := fixture.afterEach(_context.Background()); err != nil {
				call.t.Errorf("%s.AfterEach: %v", fixture.name, err)
			}
		}
	}()
	if fixture.beforeEach != nil {
		if err := fixture.beforeEach(call.context); err != nil {
			call.t.Fatalf("%s.BeforeEach: %v", fixture.name, err)
		}
	}
	owesAfterEach = true
	s.withinFixtures(call, fixtures[1:], run)
}

func (s *_assaySuite) runMethods(t *_testing.T, config _assayConfig) {
	limit := s.limit(config, "Timeout", 30*_time.Second)
	var firstFailure _atomic.Value
	for _, method := range s.methods {
		method := method // Before Go 1.22, a loop has one variable for all its turns.
		t.Run(method.name, func(t *_testing.T) {
			if config.flag("Parallel") {
				t.Parallel()
			}
			if failed := firstFailure.Load(); failed != nil && config.flag("FailFast") {
				t.Skipf("FailFast: %s has failed", failed)
			}
			t.Cleanup(func() {
				if t.Failed() {
					firstFailure.CompareAndSwap(nil, method.name)
				}
			})
			limit.call(t, _assayContextOf(t), method.name, func(call *_assayCall) {
				call.timesHooks = s.release >= _assayHooksAreIncluded
				s.withinFixtures(call, s.fixtures, method.run)
			})
		})
	}
}

func (s *_assaySuite) checkGuard(t _testing.TB) {
	if s.guard == nil {
		return
	}
	if reason := s.guard(); reason != "" {
		t.Skip(reason)
	}
}

func (s *_assaySuite) run(t *_testing.T) {
	if _os.Getenv("ASSAY_SUITE") != s.name {
		// The filter also lets in a namesake from the other test package. Under gotest that one runs,
		// and Go then numbers the methods that the two share. Snapshots go by those names.
		for _, method := range s.methods {
			t.Run(method.name, func(*_testing.T) {})
		}
		return
	}
	config := s.start(t)
	name := _os.Getenv("ASSAY_BENCHMARK")
	if name == "" {
		s.runMethods(t, config)
	}
	for _, method := range s.benchmarks {
		if run := method.run; method.name == name {
			t.Run(name, func(t *_testing.T) {
				_assayLimit{}.call(t, _assayContextOf(t), name, func(call *_assayCall) {
					s.withinFixtures(call, s.fixtures, run)
				})
			})
		}
	}
}

func (s *_assaySuite) fuzz(f *_testing.F, method string) {
	if _os.Getenv("ASSAY_SUITE") != s.name {
		f.SkipNow()
	}
	s.start(f)
	s.fuzzers[method](f)
}

// Runs the guard, the fixtures and BeforeAll, and leaves their ends to t.
func (s *_assaySuite) start(t _testing.TB) _assayConfig {
	if s.promoted != "" {
		t.Fatalf("%s has %s from an embedded type, and a suite takes no tests or hooks from one: hold that type in a named field, and call it", s.name, s.promoted)
	}
	if s.release >= _assayGuardComesFirst {
		s.checkGuard(t)
	}
	for _, fixture := range s.fixtures {
		s.setUp(t, fixture)
	}
	if s.release < _assayGuardComesFirst {
		s.checkGuard(t)
	}

	config := _assayConfigOf(t, s.config)
	if config.flag("Exclusive") && !s.isExclusive {
		t.Fatal("Exclusive is read from the source: write `Exclusive: true` in SuiteConfig itself")
	}
	if config.flag("Parallel") && s.sharesState {
		t.Fatal("a Parallel suite needs a BeforeEach that returns each test's own context")
	}
	limit := s.limit(config, "SetupTimeout", 30*_time.Second)
	if s.afterAll != nil {
		// Cleanups run last first, so this one precedes those of BeforeAll. The test's own context has
		// ended by then.
		defer t.Cleanup(func() { limit.call(t, _context.Background(), "AfterAll", s.afterAll) })
	}
	if s.beforeAll != nil {
		context := limit.setUpContext(t)
		defer context.lift()
		limit.callWith(t, context, "BeforeAll", s.beforeAll)
	}
	return config
}
