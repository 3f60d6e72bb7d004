import validate from 'asl-validator';
import { describe, expect, it } from 'vitest';
import { statesOf } from '../../src/local/states.js';
import { TASKS } from '../../src/steps/cycle/tasks.js';
import definition from '../../statemachines/debate.asl.json';

const states = statesOf(definition);

describe('the definition', () => {
  it('passes asl-validator', () => {
    expect(validate(definition).errors).toEqual([]);
  });

  it('uses every task and no other resource', () => {
    const used = new Set(states.flatMap(([, { Resource }]) => (Resource ? [Resource.slice(2, -1)] : [])));
    expect([...used].sort()).toEqual(Object.keys(TASKS).sort());
  });

  it('gives every task a time-out and a catch for all errors', () => {
    for (const [name, state] of states.filter(([, { Type }]) => Type === 'Task')) {
      expect(state.TimeoutSeconds, name).toBeGreaterThan(0);
      expect(state.Catch.at(-1).ErrorEquals, name).toEqual(['States.ALL']);
    }
  });

  it('holds nothing that the embedded interpreter gets wrong', () => {
    const text = JSON.stringify(definition);
    expect(text).not.toMatch(/JSONata|"Assign"|\$\$\.State|waitForTaskToken|"Is\w+": ?false|"Numeric\w+"|"Result":/);
  });
});
