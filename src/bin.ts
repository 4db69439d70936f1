#!/usr/bin/env node
import { startCommand } from './cli/process';

void startCommand();
