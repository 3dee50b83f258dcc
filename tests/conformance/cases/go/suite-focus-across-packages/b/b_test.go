package b

import "testing"

type OneTestSuite struct{}

func (s *OneTestSuite) TestFirst(t *testing.T) {}
func (s *OneTestSuite) TestOther(t *testing.T) {}
