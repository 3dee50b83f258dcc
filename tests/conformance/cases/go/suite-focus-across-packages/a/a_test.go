package a

import "testing"

type OneTestSuite struct{}

func (s *OneTestSuite) F_TestFirst(t *testing.T) {}
func (s *OneTestSuite) TestOther(t *testing.T) {}
