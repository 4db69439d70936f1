#!/usr/bin/env node
import { startCommand } from './cli/process';

void startCommand(process.argv.slice(2));
