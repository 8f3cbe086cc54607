# @package _global_
dataset: {source: given}
