"""Serves moto on a free loopback port, which it prints. It ends when its standard input closes."""

import copy
import functools
import logging
import os
import sys
import threading

import moto.stepfunctions.models as step_functions
from moto.dynamodb.responses import DynamoHandler
from moto.moto_server.threaded_moto_server import ThreadedMotoServer
from moto.stepfunctions.parser.asl.component.state.exec.state_task import lambda_eval_utils
from moto.stepfunctions.parser.models import stepfunctions_parser_backends

# moto deep-copies a state machine with its running executions, which hold locks (moto issue 10077).
step_functions.StateMachine.__deepcopy__ = lambda self, memo: copy.copy(self)

# Its CloudFormation would put the state machine in the backend that executes nothing.
step_functions.stepfunctions_backends = stepfunctions_parser_backends

# A new client for every task would take most of a run's time.
client_for = functools.cache(lambda_eval_utils.boto_client_for)
lambda_eval_utils.boto_client_for = lambda service, region, **_: client_for(region, service)

# DynamoDB checks a condition and writes in one step. moto's threads can come between the two.
table_lock = threading.Lock()
call_action = DynamoHandler.call_action


def call_alone(self):
    with table_lock:
        return call_action(self)


DynamoHandler.call_action = call_alone

logging.getLogger("werkzeug").setLevel(logging.ERROR)
logging.getLogger("moto").setLevel(logging.ERROR)
logging.getLogger("moto.stepfunctions.parser").setLevel(logging.CRITICAL)
server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print(server.get_host_and_port()[1], flush=True)
sys.stdin.read()
os._exit(0)
