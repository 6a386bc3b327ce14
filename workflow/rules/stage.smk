# What the rules of all stages share.

import ast


def stage(script_name, *files, priority=0, local=False):
    """Define a rule with the name and docstring of a script, and return the plan of its jobs.

    Jobs of a higher priority start first. A local job is too short to wait in a cluster's queue.
    """
    path = SCRIPTS / script_name
    jobs = Stage(path, *files)

    rule:
        name:
            path.stem
        input:
            unpack(jobs.inputs),
        output:
            jobs.output,
        log:
            jobs.log,
        benchmark:
            jobs.benchmark
        priority: priority
        localrule: local
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **jobs.resources,
        params:
            job=jobs.params,
        script:
            jobs.script

    workflow.get_rule(path.stem).docstring = ast.get_docstring(ast.parse(path.read_bytes()))
    return jobs
